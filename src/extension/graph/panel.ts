import { homedir } from 'node:os';
import { parse } from 'node:path';
import { Disposable, l10n, Position, Range, Uri, ViewColumn, type WebviewPanel, window, workspace } from 'vscode';
import type { Session } from '../session';
import { SECTION } from '../settings';
import { pageHtml } from './html';
import type { PageMessage, PageState } from './messages';
import { type Answer, ask, nodeAt, type Subject, titleOf } from './subject';

/** Typing must pause this long before the graph follows. */
const SETTLE_MS = 300;

/** One webview, kept in step with the model. */
export class GraphPanel {
  private readonly panel: WebviewPanel;
  private answer?: Answer;
  /** Until the page has been told of a new subject. `line` is where the cursor was. */
  private reframe?: { line?: number };
  /** The state of the model that was last asked about. */
  private seen?: string;
  private timer?: NodeJS.Timeout;
  /** Rises with each question, so that an overtaken answer is dropped. */
  private generation = 0;
  private isReady = false;

  constructor(
    private readonly session: Session,
    public subject: Subject,
    onClose: () => void,
  ) {
    const folder = Uri.joinPath(session.context.extensionUri, 'dist', 'pages');
    const panel = (this.panel = window.createWebviewPanel(
      'cwtoolsBridge.graph',
      titleOf(subject),
      { viewColumn: ViewColumn.Beside, preserveFocus: true },
      { enableScripts: true, enableForms: false, localResourceRoots: [folder], retainContextWhenHidden: true },
    ));
    const listeners = Disposable.from(
      panel.webview.onDidReceiveMessage((message: PageMessage) =>
        this.receive(message).catch((error: Error) => window.showErrorMessage(error.message)),
      ),
      panel.onDidChangeViewState(() => this.follow()),
      session.onDidChange(() => this.follow()),
      workspace.onDidChangeConfiguration((event) => event.affectsConfiguration(`${SECTION}.graph`) && this.update()),
    );
    panel.onDidDispose(() => {
      listeners.dispose();
      clearTimeout(this.timer);
      this.generation++;
      onClose();
    });
    panel.webview.html = pageHtml(panel.webview, folder);
  }

  /** Selects the definition on `line`, if there is one. */
  show(subject: Subject, line?: number): Promise<void> {
    this.subject = subject;
    this.reframe = { line };
    this.panel.title = titleOf(subject);
    return this.update();
  }

  reveal(takeFocus: boolean): void {
    this.panel.reveal(undefined, !takeFocus);
  }

  private get modelState(): string {
    const status = this.session.server.statuses.find(({ folder }) => folder === this.subject.folder);
    return `${this.session.server.active} ${status?.phase} ${status?.epoch}`;
  }

  private follow(): void {
    if (!this.panel.visible || this.modelState === this.seen) return;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.update(), SETTLE_MS);
  }

  private async update(): Promise<void> {
    if (!this.isReady) return;
    const { subject } = this;
    const generation = ++this.generation;
    this.seen = this.modelState;
    const answer = await ask(this.session, subject).catch((error: Error) => error.message);
    if (generation !== this.generation) return;
    const state: PageState = {
      summary: typeof answer === 'string' ? answer : answer.summary,
      depth: subject.depth,
      isCentred: subject.centre !== undefined,
      zoomSensitivity: workspace.getConfiguration(SECTION, Uri.file(subject.file)).get('graph.zoomSensitivity', 1),
    };
    if (typeof answer !== 'string') {
      const start = subject.centre ?? nodeAt(answer.nodes, this.reframe?.line ?? -1);
      state.drawing = answer.drawing;
      state.reframe = this.reframe && { select: start?.key };
      this.answer = answer;
      this.reframe = undefined;
    }
    await this.panel.webview.postMessage(state);
  }

  private async receive(message: PageMessage): Promise<void> {
    switch (message.type) {
      case 'ready':
        // Also after a move to another window, which loads the page again.
        this.isReady = true;
        return this.show(this.subject, this.reframe?.line);
      case 'depth':
        return this.show({ ...this.subject, depth: message.depth });
      case 'centre':
        return this.show({ ...this.subject, centre: this.answer?.nodes.find(({ key }) => key === message.key) });
      case 'open':
        return this.open(message.key, message.focus);
      case 'export':
        return this.save(message.png);
    }
  }

  private async open(key: string, takeFocus: boolean): Promise<void> {
    const place = this.answer?.places.get(key);
    if (!place) return;
    const { viewColumn: own } = this.panel;
    const other = window.tabGroups.all.find(({ viewColumn }) => viewColumn !== own);
    const position = new Position(place.line, place.column);
    await window.showTextDocument(Uri.file(place.file), {
      viewColumn: other?.viewColumn ?? ViewColumn.Beside,
      selection: new Range(position, position),
      preserveFocus: !takeFocus,
    });
  }

  private async save(png: string): Promise<void> {
    // Not in the mod, where it would be published with it.
    const defaultUri = Uri.joinPath(Uri.file(homedir()), `${parse(this.subject.file).name}.png`);
    const target = await window.showSaveDialog({ defaultUri, filters: { [l10n.t('Images')]: ['png'] } });
    if (target) await workspace.fs.writeFile(target, Buffer.from(png, 'base64'));
  }
}
