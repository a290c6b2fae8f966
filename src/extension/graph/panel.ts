import { l10n, Range, Uri, workspace } from 'vscode';
import type { GraphNode } from '../../lsp/contract';
import type { Action, PageDrawing } from '../panel/messages';
import { DrawingPanel, type Scene } from '../panel/panel';
import type { Session } from '../session';
import { SECTION } from '../settings';
import type { GraphPainter, SAMPLES } from './painter';
import { ask, nodeAt, type Subject, titleOf } from './subject';

const DEPTHS = Array.from({ length: 9 }, (_, depth) => String(depth));

function legendOf({ kind }: Subject, samples: typeof SAMPLES): PageDrawing['legend'] {
  const isChain = kind === 'event_chain';
  return [
    { sample: samples.primary, text: l10n.t('Asked for') },
    { sample: samples.main, text: l10n.t('Neighbour') },
    ...(isChain ? [{ sample: samples.other, text: l10n.t('Fires events') }] : []),
    { sample: samples.missing, text: l10n.t('Not defined') },
    { sample: samples.flow, text: isChain ? l10n.t('Fires') : l10n.t('Unlocks') },
    ...(isChain
      ? []
      : [
          { sample: samples.alternative, text: l10n.t('Needs one of') },
          { sample: samples.exclusive, text: l10n.t('Excludes') },
        ]),
    { sample: samples.mention, text: l10n.t('Mentions') },
  ];
}

/** An event chain or a tree, arranged by its references. */
export class GraphPanel extends DrawingPanel {
  protected readonly settleMs = 300;
  private nodes: GraphNode[] = [];
  /** Rises with each new subject. */
  private view = 0;
  /** Where the cursor was when the subject was chosen. */
  private line?: number;
  private painter?: { view: number; painter: GraphPainter };

  constructor(
    session: Session,
    public subject: Subject,
    onClose: () => void,
  ) {
    super(session, 'cwtoolsBridge.graph', titleOf(subject), onClose);
    this.listen(
      workspace.onDidChangeConfiguration((event) => event.affectsConfiguration(`${SECTION}.graph`) && this.redraw()),
    );
  }

  get file(): string {
    return this.subject.file;
  }

  protected get folder(): string {
    return this.subject.folder;
  }

  /** Selects the definition on `line`, if there is one. */
  turnTo(subject: Subject, line?: number): void {
    this.subject = subject;
    this.line = line;
    this.view++;
    this.panel.title = titleOf(subject);
    this.redraw();
  }

  protected async draw(): Promise<Scene> {
    const { subject, view, line } = this;
    const { drawing, places, nodes, summary } = await ask(this.session, subject);
    const { GraphPainter, PAPER, SAMPLES } = await import('./painter');
    if (this.painter?.view !== view) this.painter = { view, painter: new GraphPainter(this.stage) };
    this.nodes = nodes;
    const title = l10n.t('Show only what is connected to the selection');
    return {
      drawing: {
        ...this.painter.painter.paint(drawing),
        view,
        paper: PAPER,
        pictures: {},
        isArranged: true,
        zoomSensitivity:
          Number(workspace.getConfiguration(SECTION, Uri.file(this.file)).get('graph.zoomSensitivity', 1)) || 0,
        choice: { label: l10n.t('Depth'), options: DEPTHS, value: String(subject.depth) },
        buttons: [
          { id: 'centre', label: l10n.t('Centre'), title, itemKey: 'c' },
          ...(subject.centre ? [{ id: 'whole', label: l10n.t('Whole file') }] : []),
        ],
        legend: legendOf(subject, SAMPLES),
        summary,
        keys: l10n.t('Arrow keys move, Enter opens, C centres, + and - zoom, 0 fits.'),
      },
      places: new Map(
        Array.from(places, ([id, { file, line, column, end = { line, column } }]) => [
          id,
          { file, range: new Range(line, column, end.line, end.column) },
        ]),
      ),
      select: (subject.centre ?? nodeAt(nodes, line ?? -1))?.key,
    };
  }

  protected act(action: Action): void {
    if (action.type === 'choose') this.turnTo({ ...this.subject, depth: Number(action.value) });
    if (action.type !== 'press') return;
    const centre = action.button === 'centre' ? this.nodes.find(({ key }) => key === action.item) : undefined;
    if (centre || action.button === 'whole') this.turnTo({ ...this.subject, centre });
  }
}
