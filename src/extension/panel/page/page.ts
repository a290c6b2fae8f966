/** The panel's page. The markup that it is sent has a mod's text escaped, and all other text is set as text. */
import type { FromPage, PageDrawing, PageItem, Problem, ToPage } from '../messages';
import { byId, Controls } from './controls';
import { pngOf } from './export';
import { Minimap } from './minimap';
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
const [stage, view, pictures, summary, selection, matchCount] = 'stage view pictures summary selection matches'
  .split(' ')
  .map(byId);
const find = byId<HTMLInputElement>('find');
const exporter = byId<HTMLButtonElement>('export');
const minimap = new Minimap(stage.lastElementChild as SVGSVGElement, (point) => viewport.centreOn(point));
const viewport: Viewport = new Viewport(stage, view, (sight) => minimap.showSight(sight));
const controls = new Controls((action) =>
  editor.postMessage(action.type === 'press' ? { ...action, item: selected } : action),
);

let drawing: PageDrawing | undefined;
let groups: Element[] = [];
let lines: Element[] = [];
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
  drawing?.links?.forEach(({ from, to }, index) =>
    lines[index].classList.toggle('near', from === selected || to === selected),
  );
  controls.showSelection(current !== undefined);
  const messages = problems.filter(({ item }) => items()[item] === current).map(({ message }) => message);
  selection.title = selection.textContent = current
    ? [...new Set([...(current.description ? [current.description] : [current.label, current.id]), ...messages])].join(
        ' · ',
      )
    : '';
  matchCount.textContent = find.value.trim() ? `${found.indexOf(current as PageItem) + 1} / ${found.length}` : '';
}

function select(item: PageItem | undefined, closely: boolean = false): void {
  if (item && (item.id !== selected || closely)) viewport.reveal(item, closely);
  selected = item?.id ?? selected;
  mark();
}

/** The groups of the markup that have this attribute, by its value. */
function numbered(attribute: string): Element[] {
  const found: Element[] = [];
  view.querySelectorAll(`[${attribute}]`).forEach((group) => (found[Number(group.getAttribute(attribute))] = group));
  return found;
}

/** Gives `shown` the content of `fresh`. What is alike stays, since laying out a large tree's text takes long. */
function patch(shown: Element, fresh: Element): void {
  const [olds, news] = [[...shown.children], [...fresh.children]];
  if (olds.length !== news.length || news.length === 0) return shown.replaceChildren(...fresh.childNodes);
  olds.forEach((old, index) => {
    if (old.isEqualNode(news[index])) return;
    if (old.cloneNode().isEqualNode(news[index].cloneNode())) patch(old, news[index]);
    else old.replaceWith(news[index]);
  });
}

function showMarkup(next: PageDrawing): void {
  for (const image of [...pictures.children]) if (!(image.id.replace('picture-', '') in next.pictures)) image.remove();
  pictures.insertAdjacentHTML('beforeend', Object.values(next.pictures).join(''));
  // Most keystrokes change nothing that is drawn.
  if (next.markup === drawing?.markup) return groups.forEach((group) => group.removeAttribute('transform'));
  const fresh = view.cloneNode() as Element;
  fresh.innerHTML = next.markup;
  patch(view, fresh);
  [groups, lines] = [numbered('data-item'), numbered('data-link')];
  minimap.show(next.bounds, next.items);
}

function show(next: PageDrawing, toSelect: string | undefined): void {
  const isNew = next.view !== drawing?.view || items().length === 0;
  const before = selectedItem();
  showMarkup(next);
  stage.style.background = next.paper;
  controls.show(next);
  exporter.disabled = next.items.length === 0;
  drawing = next;
  selected = toSelect ?? selected;
  const now = selectedItem();
  if (isNew && next.isArranged) viewport.fit(next.bounds);
  else if (isNew) viewport.open(next.bounds, now ?? next.items[0]);
  else if (next.isArranged && before && now) viewport.panBy({ x: now.x - before.x, y: now.y - before.y });
}

window.addEventListener('message', ({ data }: MessageEvent<ToPage>) => {
  if (data.type === 'select') return select(items().find(({ id }) => id === data.item));
  if (data.type === 'problems') problems = data.problems;
  else {
    const shown = data.type === 'drawing' ? data.drawing : undefined;
    if (data.type === 'drawing') show(data.drawing, data.select);
    stage.classList.toggle('stale', !shown);
    summary.textContent = data.type === 'drawing' ? data.drawing.summary : data.summary;
    summary.title = shown?.details ?? '';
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
  const link =
    down.button === 0 ? drawing?.links?.[lines.findIndex((line) => line.contains(down.target as Node))] : undefined;
  const step = !drawing?.isNested || item?.id === selected ? item?.step : undefined;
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
    if (!item && link && !by && type === 'pointerup')
      editor.postMessage({ type: 'open', id: link.id, takeFocus: false });
    if (!item || (by && !step)) return;
    if (type === 'pointercancel') return groups.forEach((group) => group.removeAttribute('transform'));
    selected = item.id;
    mark();
    if (!by) editor.postMessage({ type: 'open', id: item.id, takeFocus: false });
    else if (by.x || by.y) editor.postMessage({ type: 'move', item: item.id, by, takeFocus: true });
  };
});

stage.addEventListener('dblclick', (event) => {
  const [button, item] = [drawing?.buttons?.find(({ itemKey }) => itemKey), itemAt(viewport.pointAt(event))];
  if (button && item) editor.postMessage({ type: 'press', button: button.id, item: item.id });
});

stage.addEventListener('wheel', (event) => {
  event.preventDefault();
  viewport.zoomBy(ZOOM_STEP ** ((-event.deltaY / 100) * (drawing?.zoomSensitivity ?? 1)), viewport.pointAt(event));
});

/** The nearest item in a direction. Being off to the side counts double, and being linked halves the way. */
function neighbourOf(from: PageItem, direction: Point): PageItem | undefined {
  const origin = centreOf(from);
  const linked = new Set(
    drawing?.links?.flatMap((link) => (link.from === from.id ? link.to : link.to === from.id ? link.from : [])),
  );
  const ahead = items().flatMap((item) => {
    const [x, y] = [centreOf(item).x - origin.x, centreOf(item).y - origin.y];
    const along = x * direction.x + y * direction.y;
    const distance = (along + 2 * Math.abs(x * direction.y + y * direction.x)) / (linked.has(item.id) ? 2 : 1);
    return along > 0 ? [{ item, distance }] : [];
  });
  return ahead.sort((a, b) => a.distance - b.distance)[0]?.item;
}

const fit = (): void => drawing && viewport.fit(drawing.bounds);

stage.addEventListener('keydown', (event) => {
  const { key } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const item = selectedItem();
  const direction = DIRECTIONS[key];
  const button = drawing?.buttons?.find(({ itemKey }) => itemKey === key.toLowerCase());
  if (direction && event.shiftKey) {
    const by = { x: direction.x * (item?.step?.x ?? 0), y: direction.y * (item?.step?.y ?? 0) };
    if (item && (by.x || by.y)) editor.postMessage({ type: 'move', item: item.id, by, takeFocus: false });
  } else if (direction) select(item ? neighbourOf(item, direction) : items()[0], true);
  else if (item && button) editor.postMessage({ type: 'press', button: button.id, item: item.id });
  else if (item && (key === 'Enter' || key === ' '))
    editor.postMessage({ type: 'open', id: item.id, takeFocus: key === 'Enter' });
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
exporter.addEventListener('click', async () => {
  if (drawing) editor.postMessage({ type: 'export', png: await pngOf(stage.children[0], drawing) });
});
byId('fit').addEventListener('click', fit);
window.addEventListener('focus', () => document.activeElement === document.body && stage.focus());
if (document.hasFocus()) stage.focus();

editor.postMessage({ type: 'ready', width: stage.clientWidth, height: stage.clientHeight });
