/** The preview's page. The markup that it is sent has a mod's text escaped, and all other text is set as text. */
import type { FromPage, PageDrawing, PageItem, Problem, ToPage } from '../messages';
import { centreOf, type Point, Viewport } from './viewport';

declare function acquireVsCodeApi(): { postMessage(message: FromPage): void };

const DIRECTIONS: Record<string, Point | undefined> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};
const ZOOM_STEP = 1.25;
/** A shorter drag is a click. */
const DRAG_PIXELS = 4;

const editor = acquireVsCodeApi();
// These are all looked up before a drawing arrives, since its items may have the same ids.
const byId = <T extends HTMLElement>(id: string): T => document.getElementById(id) as T;
const [stage, view, pictures, summary, selection, legend, matchCount, switching, switches] =
  'stage view pictures summary selection legend matches switching switches'.split(' ').map(byId);
const find = byId<HTMLInputElement>('find');
const subject = byId<HTMLSelectElement>('subject');
const viewport = new Viewport(stage, view);

let drawing: PageDrawing | undefined;
let groups: Element[] = [];
let problems: Problem[] = [];
let selected: string | undefined;

const items = (): PageItem[] => drawing?.items ?? [];
const selectedItem = (): PageItem | undefined => items().find(({ id }) => id === selected);

function matches(): PageItem[] {
  const wanted = find.value.trim().toLowerCase();
  return wanted ? items().filter(({ id, label }) => `${id}\n${label}`.toLowerCase().includes(wanted)) : [];
}

/** Shows the selection, the matches and the problems. */
function mark(): void {
  const found = matches();
  const current = selectedItem();
  items().forEach((item, index) => {
    const own = problems.filter((problem) => problem.item === index);
    const { classList } = groups[index];
    classList.toggle('selected', item === current);
    classList.toggle('match', found.includes(item));
    classList.toggle('warning', own.length > 0);
    classList.toggle(
      'error',
      own.some(({ isError }) => isError),
    );
  });
  const messages = problems.filter(({ item }) => items()[item] === current).map(({ message }) => message);
  selection.title = selection.textContent = current
    ? [...new Set([current.label, current.id, ...messages])].join(' · ')
    : '';
  matchCount.textContent = find.value.trim() ? `${found.indexOf(current as PageItem) + 1} / ${found.length}` : '';
}

function select(item: PageItem | undefined, closely: boolean = false): void {
  if (item && (item.id !== selected || closely)) viewport.reveal(item, closely);
  selected = item?.id ?? selected;
  mark();
}

function showControls(next: PageDrawing): void {
  if (next.ids.join() !== drawing?.ids.join()) subject.replaceChildren(...next.ids.map((id) => new Option(id, id)));
  subject.value = next.id;
  subject.hidden = next.ids.length < 2;
  legend.hidden = next.kind === 'window';
  switching.hidden = next.switches.length === 0;
  const names = ({ switches: all }: PageDrawing): string => next.id + all.map(({ name }) => name).join();
  if (!drawing || names(next) !== names(drawing)) {
    const labels = next.switches.map(({ name }) => {
      const box = Object.assign(document.createElement('input'), { type: 'checkbox' });
      box.onchange = () => editor.postMessage({ type: 'switch', name, isOn: box.checked });
      const label = document.createElement('label');
      label.append(box, name);
      return label;
    });
    switches.replaceChildren(...labels);
  }
  switches.querySelectorAll('input').forEach((box, index) => (box.checked = next.switches[index].isOn));
}

function show(next: PageDrawing): void {
  for (const image of [...pictures.children]) if (!(image.id.replace('picture-', '') in next.pictures)) image.remove();
  pictures.insertAdjacentHTML('beforeend', Object.values(next.pictures).join(''));
  view.innerHTML = next.markup;
  groups = [];
  view.querySelectorAll('[data-item]').forEach((group) => (groups[Number(group.getAttribute('data-item'))] = group));
  for (const [name, colour] of Object.entries(next.palette)) document.body.style.setProperty(`--${name}`, colour);
  showControls(next);
  const isRenamed = drawing && !next.ids.includes(drawing.id);
  if (next.id !== drawing?.id && !isRenamed) viewport.open(next.bounds, next.items[0]);
  drawing = next;
}

window.addEventListener('message', ({ data }: MessageEvent<ToPage>) => {
  if (data.type === 'select') return select(items().find(({ id }) => id === data.item));
  if (data.type === 'problems') problems = data.problems;
  else {
    if (data.type === 'drawing') show(data.drawing);
    stage.classList.toggle('stale', data.type === 'failure');
    summary.textContent = data.summary;
    summary.title = data.type === 'drawing' ? data.details : '';
  }
  mark();
});

/** The smallest that holds the point, since a window's elements nest. */
function itemAt({ x, y }: Point): PageItem | undefined {
  const around = items().filter((box) => x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height);
  return around.reverse().sort((a, b) => a.width * a.height - b.width * b.height)[0];
}

stage.addEventListener('pointerdown', (down) => {
  const start = viewport.pointAt(down);
  const item = down.button === 0 ? itemAt(start) : undefined;
  // A window's elements leave no free place to pan by, so one must be selected before it is dragged.
  const step = drawing?.kind !== 'window' || item?.id === selected ? item?.step : undefined;
  let by: Point | undefined;
  stage.setPointerCapture(down.pointerId);
  stage.onpointermove = (move) => {
    if (!by && Math.hypot(move.clientX - down.clientX, move.clientY - down.clientY) < DRAG_PIXELS) return;
    const now = viewport.pointAt(move);
    const snapped = (axis: 'x' | 'y'): number =>
      step?.[axis] ? Math.round((now[axis] - start[axis]) / step[axis]) * step[axis] : 0;
    by = { x: snapped('x'), y: snapped('y') };
    if (!step) return viewport.panBy({ x: start.x - now.x, y: start.y - now.y });
    groups[items().findIndex(({ id }) => id === item?.id)]?.setAttribute('transform', `translate(${by.x} ${by.y})`);
  };
  stage.onpointerup = stage.onpointercancel = ({ type }) => {
    stage.onpointermove = stage.onpointerup = stage.onpointercancel = null;
    if (!item || (by && !step)) return;
    if (type === 'pointercancel') return groups.forEach((group) => group.removeAttribute('transform'));
    selected = item.id;
    mark();
    if (!by) editor.postMessage({ type: 'open', item: item.id, takeFocus: false });
    else if (by.x || by.y) editor.postMessage({ type: 'move', item: item.id, by, takeFocus: true });
  };
});

stage.addEventListener('wheel', (event) => {
  event.preventDefault();
  viewport.zoomBy(ZOOM_STEP ** (-event.deltaY / 100), viewport.pointAt(event));
});

/** The nearest item in a direction. Being off to the side counts double. */
function neighbourOf(from: PageItem, direction: Point): PageItem | undefined {
  const origin = centreOf(from);
  const ahead = items().flatMap((item) => {
    const [x, y] = [centreOf(item).x - origin.x, centreOf(item).y - origin.y];
    const along = x * direction.x + y * direction.y;
    return along > 0 ? [{ item, distance: along + 2 * Math.abs(x * direction.y + y * direction.x) }] : [];
  });
  return ahead.sort((a, b) => a.distance - b.distance)[0]?.item;
}

const fit = (): void => drawing && viewport.fit(drawing.bounds);

stage.addEventListener('keydown', (event) => {
  const { key } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const item = selectedItem();
  const direction = DIRECTIONS[key];
  if (direction && event.shiftKey) {
    const by = { x: direction.x * (item?.step?.x ?? 0), y: direction.y * (item?.step?.y ?? 0) };
    if (item && (by.x || by.y)) editor.postMessage({ type: 'move', item: item.id, by, takeFocus: false });
  } else if (direction) select(item ? neighbourOf(item, direction) : items()[0]);
  else if (item && (key === 'Enter' || key === ' '))
    editor.postMessage({ type: 'open', item: item.id, takeFocus: key === 'Enter' });
  else if (['+', '=', '-'].includes(key)) viewport.zoomBy(key === '-' ? 1 / ZOOM_STEP : ZOOM_STEP);
  else if (key === '0') fit();
  else if (key === '/') find.focus();
  else return;
  event.preventDefault();
});

find.addEventListener('input', () => select(matches()[0], true));
find.addEventListener('keydown', ({ key, shiftKey }) => {
  if (key === 'Escape') stage.focus();
  if (key !== 'Enter') return;
  const found = matches();
  select(found.at((found.findIndex(({ id }) => id === selected) + (shiftKey ? -1 : 1)) % found.length), true);
});
subject.addEventListener('change', () => editor.postMessage({ type: 'choose', id: subject.value }));
byId('fit').addEventListener('click', fit);
window.addEventListener('focus', () => document.activeElement === document.body && stage.focus());

editor.postMessage({ type: 'ready' });
