/** The script of the graph's page: it joins the controls, the keyboard and the extension to the canvas. */
import type { SingularElementArgument } from 'cytoscape';
import type { Box, PageMessage, PageState } from '../messages';
import { Canvas } from './canvas';

declare function acquireVsCodeApi(): { postMessage(message: PageMessage): void };

const ZOOM_STEP = 1.25;
const ZOOM_PER_PIXEL = 0.002;

const editor = acquireVsCodeApi();
const element = <T extends HTMLElement>(id: string): T => document.getElementById(id) as T;
const graph = element('graph');
const find = element<HTMLInputElement>('find');
const depth = element<HTMLSelectElement>('depth');
const canvas = new Canvas(graph);
let zoomSensitivity = 1;

function textOf(drawn: SingularElementArgument): string {
  const box = drawn.data('box') as Box | undefined;
  return box ? [...new Set([...box.lines, ...box.description.split(' · ')])].join(' · ') : drawn.data('label');
}

/** The canvas says nothing to a screen reader, so this line does. */
function tellSelection(): void {
  const { selected } = canvas;
  element('selection').textContent = selected ? textOf(selected) : '';
  element<HTMLButtonElement>('centre').disabled = !selected || selected.hasClass('missing');
}

function open(focus: boolean): void {
  if (canvas.selected) editor.postMessage({ type: 'open', key: canvas.selected.id(), focus });
}

function centre(): void {
  const { selected } = canvas;
  if (selected && !selected.hasClass('missing')) editor.postMessage({ type: 'centre', key: selected.id() });
}

function search(skipsSelection: boolean): void {
  find.ariaInvalid = String(find.value !== '' && !canvas.find(find.value, skipsSelection));
  tellSelection();
}

const KEYS = new Map<string, () => void>([
  ['ArrowLeft', () => canvas.step({ x: -1, y: 0 })],
  ['ArrowRight', () => canvas.step({ x: 1, y: 0 })],
  ['ArrowUp', () => canvas.step({ x: 0, y: -1 })],
  ['ArrowDown', () => canvas.step({ x: 0, y: 1 })],
  ['Enter', () => open(true)],
  [' ', () => open(false)],
  ['Escape', () => canvas.select(undefined)],
  ['c', centre],
  ['C', centre],
  ['+', () => canvas.zoomBy(ZOOM_STEP)],
  ['=', () => canvas.zoomBy(ZOOM_STEP)],
  ['-', () => canvas.zoomBy(1 / ZOOM_STEP)],
  ['0', () => canvas.fit()],
  ['/', () => find.focus()],
]);

graph.addEventListener('keydown', (event) => {
  const act = KEYS.get(event.key);
  if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  act();
  tellSelection();
});

// Cytoscape's own sensitivity cannot be changed once it runs, nor be 0.
graph.addEventListener('wheel', (event) => {
  event.preventDefault();
  canvas.zoomBy(Math.exp(-event.deltaY * ZOOM_PER_PIXEL * zoomSensitivity), { x: event.offsetX, y: event.offsetY });
});

canvas.cy
  .on('tap', ({ target }) => {
    graph.focus();
    if (target === canvas.cy || target.isNode()) canvas.select(target === canvas.cy ? undefined : target.id());
    if (target !== canvas.cy) editor.postMessage({ type: 'open', key: target.id(), focus: false });
    tellSelection();
  })
  .on('dbltap', 'node', centre)
  .on('mouseover mouseout', 'node, edge', ({ type, target }) => {
    graph.title = type === 'mouseover' ? textOf(target) : '';
    graph.classList.toggle('pointing', type === 'mouseover');
  });

find.oninput = () => search(false);
find.onkeydown = ({ key }) => {
  if (key === 'Enter') search(true);
  else if (key === 'Escape') graph.focus();
};
depth.onchange = () => editor.postMessage({ type: 'depth', depth: Number(depth.value) });
element('centre').onclick = centre;
element('whole').onclick = () => editor.postMessage({ type: 'centre' });
element('fit').onclick = () => canvas.fit();
element('export').onclick = () => editor.postMessage({ type: 'export', png: canvas.image() });

window.addEventListener('message', ({ data: state }: MessageEvent<PageState>) => {
  zoomSensitivity = Number(state.zoomSensitivity) || 0;
  depth.value = String(state.depth);
  element('whole').hidden = !state.isCentred;
  element('summary').textContent = state.summary;
  graph.classList.toggle('stale', !state.drawing);
  const wasEmpty = canvas.cy.nodes().empty();
  if (state.drawing) canvas.draw(state.drawing, state.reframe !== undefined || wasEmpty);
  if (state.reframe?.select) canvas.select(state.reframe.select);
  if (state.reframe || wasEmpty) canvas.frame();
  element<HTMLButtonElement>('export').disabled = canvas.cy.nodes().empty();
  tellSelection();
});

window.addEventListener('focus', () => document.activeElement === document.body && graph.focus());
if (document.hasFocus()) graph.focus();
// The editor sets a theme's colours as variables on the root.
new MutationObserver(() => canvas.applyTheme()).observe(document.documentElement, { attributeFilter: ['style'] });
editor.postMessage({ type: 'ready' });
