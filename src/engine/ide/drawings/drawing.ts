/** One drawing of a tree or window, which the editor's panel, the command line and agents all show. */
import type { Position } from '../../base/lines';
import { PROFILES } from '../../games/profiles';
import { rectangle, tag } from '../../images/svg';
import { type DiagramSource, rootOf, type Switches } from '../../model/diagram';
import { readableFile } from '../../model/position';
import type { Statement } from '../../model/statement';
import { type Box, layOutWindow, SCREEN, type WindowElement, windowsIn } from '../../model/windows';
import type { Project } from '../../resolve/project';
import { isMiss, miss, type Miss, nearestNames, notInModel } from '../answer';
import { Canvas, type DrawnItem, PALETTES } from './canvas';
import { drawDiagram } from './draw-diagram';
import { drawWindow, measureOn } from './draw-window';

export interface DrawingRequest {
  file: string;
  /** Of a tree or window. By default it is the one at `position`, or else the first tree or the fullest window. */
  id?: string;
  position?: Position;
  theme?: keyof typeof PALETTES;
  /** Those that differ from how they start. */
  switches?: Record<string, boolean>;
  /** The keys of pictures that the caller has already. */
  knownPictures?: string[];
}

export interface Drawing {
  id: string;
  kind: DiagramSource['kind'] | 'window';
  /** Of every tree or window in the file. */
  ids: string[];
  bounds: Box;
  palette: Canvas['palette'];
  /** SVG elements, which need `pictures` in a `<defs>`. */
  markup: string;
  /** An `<image>` for each key that the markup uses. It is empty for a known one. */
  pictures: Record<string, string>;
  items: DrawnItem[];
  /** How many focuses or missions are in branches that are off. */
  hidden: number;
  switches: { name: string; isOn: boolean }[];
  missingArt: { name: string; reason: string }[];
}

type Subject = DiagramSource | { id: string; kind: 'window'; statement: Statement };

const MARGIN = 40;

function boundsOf(boxes: Box[], hasCaptions: boolean): Box {
  const least = (of: (box: Box) => number): number =>
    boxes.reduce((low, box) => Math.min(low, of(box)), boxes.length > 0 ? Infinity : 0);
  const x = least((box) => box.x) - MARGIN;
  const y = least((box) => box.y) - MARGIN * (hasCaptions ? 2 : 1);
  const width = MARGIN - least((box) => -box.x - box.width) - x;
  return { x, y, width, height: MARGIN - least((box) => -box.y - box.height) - y };
}

/** Modders hide a control that the game needs by moving it far away. */
const isNear = (window: Box, { x, y }: Box): boolean =>
  Math.abs(x - window.x) < 1.5 * SCREEN.width && Math.abs(y - window.y) < 2 * SCREEN.height;

/** A file's first windows are often small parts of its main one, such as a row of a list. */
function mainOf(subjects: Subject[]): Subject {
  const lengthOf = ({ kind, statement }: Subject): number =>
    kind === 'window' ? statement.script.tree.end(statement.node) - statement.start : 0;
  return subjects.reduce((main, each) => (lengthOf(each) > lengthOf(main) ? each : main));
}

export function paint(project: Project, request: DrawingRequest): { drawing: Drawing; canvas: Canvas } | Miss {
  const file = readableFile(project, request.file);
  if (file?.kind !== 'script') return notInModel();
  const subjects: Subject[] = [
    ...(PROFILES[project.plan.game].diagrams ?? []).flatMap((find) => find(project, file)),
    ...windowsIn(rootOf(project, file)).map((statement) => ({
      id: statement.valueAt('name') ?? '',
      kind: 'window' as const,
      statement,
    })),
  ];
  const ids = subjects.map(({ id }) => id);
  if (ids.length === 0)
    return miss('nothing_to_draw', 'That file has no focus tree, technologies, missions or old-style window.');
  const offset = request.position ? project.lines(file).offset(request.position) : -1;
  const subject =
    request.id === undefined
      ? (subjects.findLast(({ statement }) => statement && statement.start <= offset) ?? mainOf(subjects))
      : subjects.find(({ id }) => id === request.id);
  if (!subject) {
    const nearest = nearestNames(request.id ?? '', ids);
    return miss(
      'unknown_id',
      'That file has no tree or window of that id.',
      nearest.length ? nearest : ids.slice(0, 5),
    );
  }

  const canvas = new Canvas(project, PALETTES[request.theme ?? 'dark']);
  const chosen = new Map(Object.entries(request.switches ?? {}));
  const offered = new Map<string, boolean>();
  const switches: Switches = (name, isOnAtFirst) => {
    offered.set(name, chosen.get(name) ?? isOnAtFirst);
    return offered.get(name) as boolean;
  };
  const layOut = (window: Statement): WindowElement => layOutWindow(project, window, measureOn(canvas));
  let markup: string;
  let bounds: Box;
  let hidden = 0;
  if (subject.kind === 'window') {
    const window = layOut(subject.statement);
    markup = drawWindow(canvas, window, switches);
    bounds = boundsOf(
      canvas.items.filter((item) => isNear(window, item)),
      false,
    );
  } else {
    const diagram = subject.layOut(switches, layOut);
    markup = drawDiagram(canvas, diagram);
    hidden = diagram.hidden ?? 0;
    bounds = boundsOf(canvas.items, diagram.captions !== undefined);
  }

  const known = new Set(request.knownPictures);
  const pictures = Array.from(canvas.pictures.values(), ({ key, width, height, dataUri }) => [
    key,
    known.has(key)
      ? ''
      : `<image id="picture-${key}" width="${width}" height="${height}" preserveAspectRatio="none" href="${dataUri}"/>`,
  ]);
  const paper = rectangle(bounds, { fill: canvas.palette.paper });
  const drawing: Drawing = {
    id: subject.id,
    kind: subject.kind,
    ids,
    bounds,
    palette: canvas.palette,
    markup: tag('g', { 'font-family': 'DejaVu Sans Condensed, Segoe UI, Helvetica, sans-serif' }, paper + markup),
    pictures: Object.fromEntries(pictures),
    items: canvas.items,
    hidden,
    switches: Array.from(offered, ([name, isOn]) => ({ name, isOn })),
    missingArt: Array.from(canvas.missingArt, ([name, reason]) => ({ name, reason })),
  };
  return { drawing, canvas };
}

export function drawing(project: Project, request: DrawingRequest): Drawing | Miss {
  const painted = paint(project, request);
  return isMiss(painted) ? painted : painted.drawing;
}
