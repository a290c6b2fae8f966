import { relative, sep } from 'node:path';
import { l10n, window } from 'vscode';
import type { EditorView, GraphKind } from '../../bridge/host';
import { needOwnServer } from '../commands/needs';
import type { GraphViews } from '../editor-access';
import { rootOf } from '../projects';
import type { Session } from '../session';
import { graphKindOf } from './kinds';
import { GraphPanel } from './panel';
import { definitionAt, type Subject } from './subject';

/** Around a whole file its direct neighbours are enough; from one definition, people want to see the chain. */
const DEPTH = { file: 1, definition: 3 };

/** The window's graph views: at most one of each kind. */
export class Graphs implements GraphViews {
  private readonly panels = new Map<GraphKind, GraphPanel>();

  constructor(private readonly session: Session) {}

  get open(): EditorView['graphs'] {
    return Array.from(this.panels, ([kind, { subject }]) => ({ kind, file: subject.file }));
  }

  kindOf(folder: string, file: string): GraphKind | undefined {
    const project = this.session.projects.find((each) => each.folder === folder);
    return project && graphKindOf(project.detection.gameId, relative(rootOf(project), file).replaceAll(sep, '/'));
  }

  /** The command: the active file, with the definition at the cursor selected. */
  showActiveFile(): void {
    const project = needOwnServer(this.session);
    if (!project) return;
    const editor = window.activeTextEditor;
    if (editor?.document.uri.scheme !== 'file') {
      return void window.showInformationMessage(l10n.t('Open a file of events, technologies or focuses first.'));
    }
    const { document, selection } = editor;
    const kind = this.kindOf(project.folder, document.fileName) ?? 'event_chain';
    const subject = { kind, folder: project.folder, file: document.fileName, depth: DEPTH.file };
    this.show(subject, true, selection.active.line);
  }

  /** Leaves the keyboard where the person has it. Rejects when there is nothing to draw. */
  async showForAgent(folder: string, kind: GraphKind, file: string, line?: number): Promise<void> {
    if (this.session.server.external) throw new Error('The graph view needs the bundled language server.');
    const subject = { kind, folder, file, depth: DEPTH.file };
    if (line === undefined) return this.show(subject, false);
    const centre = await definitionAt(this.session, subject, line);
    if (!centre)
      throw new Error(`Line ${line + 1} is in no definition that this view draws. Omit it for the whole file.`);
    return this.show({ ...subject, centre, depth: DEPTH.definition }, false);
  }

  private show(subject: Subject, takeFocus: boolean, line?: number): void {
    const { kind } = subject;
    const panel = this.panels.get(kind) ?? new GraphPanel(this.session, subject, () => this.panels.delete(kind));
    this.panels.set(kind, panel);
    panel.reveal(takeFocus);
    panel.turnTo(subject, line);
  }
}
