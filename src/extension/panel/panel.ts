import { homedir } from 'node:os';
import { parse } from 'node:path';
import {
  DiagnosticSeverity,
  Disposable,
  l10n,
  languages,
  type Position,
  Range,
  type TextEditor,
  Uri,
  ViewColumn,
  type WebviewPanel,
  window,
  workspace,
} from 'vscode';
import type { Session } from '../session';
import { pageHtml } from './html';
import type { Action, FromPage, PageDrawing, Problem, ToPage } from './messages';

export interface Place {
  file: string;
  range: Range;
}

export interface Scene {
  drawing: PageDrawing;
  /** Where each item and link is written, by id. An empty range is only gone to: it holds no cursor or problem. */
  places: Map<string, Place>;
  /** The item to select when the view is new. By default, the one at the cursor. */
  select?: string;
}

/** A webview with a drawing of script, kept in step with the model and the cursor. A subclass says what is drawn. */
export abstract class DrawingPanel {
  protected readonly panel: WebviewPanel;
  /** What the page shows. */
  protected scene?: Scene;
  /** Of the page, when it loaded. */
  protected stage = { width: 800, height: 600 };
  /** The file that it is of. */
  abstract readonly file: string;
  protected abstract readonly folder: string;
  /** Changes must pause this long before the drawing follows. */
  protected abstract readonly settleMs: number;
  private readonly listeners: Disposable[];
  /** Drawings and edits run one after another, so that each works on the last one's result. */
  private work: Promise<unknown> = Promise.resolve();
  private timer?: NodeJS.Timeout;
  private isQueued = false;
  private isReady = false;
  private seenModel?: string;
  private lastOpened?: Place;

  constructor(
    protected readonly session: Session,
    viewType: string,
    title: string,
    onClose: () => void,
  ) {
    const pages = Uri.joinPath(session.context.extensionUri, 'dist', 'pages');
    const panel = (this.panel = window.createWebviewPanel(
      viewType,
      title,
      { viewColumn: ViewColumn.Beside, preserveFocus: true },
      { enableScripts: true, enableForms: false, localResourceRoots: [pages], retainContextWhenHidden: true },
    ));
    this.listeners = [
      panel.webview.onDidReceiveMessage((message: FromPage) =>
        this.receive(message).catch((error: Error) => window.showErrorMessage(error.message)),
      ),
      panel.onDidChangeViewState(() => this.followModel()),
      session.onDidChange(() => this.followModel()),
      window.onDidChangeTextEditorSelection(({ textEditor }) => this.followCursor(textEditor)),
      languages.onDidChangeDiagnostics(() => this.showProblems()),
    ];
    panel.onDidDispose(() => {
      this.isReady = false;
      clearTimeout(this.timer);
      Disposable.from(...this.listeners).dispose();
      onClose();
    });
    panel.webview.html = pageHtml(panel.webview, pages);
  }

  reveal(takeFocus: boolean = true): void {
    this.panel.reveal(undefined, !takeFocus);
  }

  /** Rejects with a message for the person when there is nothing to show now. */
  protected abstract draw(): Promise<Scene>;

  protected abstract act(action: Action): Promise<void> | void;

  /** They end with the panel. */
  protected listen(...listeners: Disposable[]): void {
    this.listeners.push(...listeners);
  }

  protected inTurn(job: () => Promise<void>): Promise<void> {
    const done = this.work.then(job);
    this.work = done.catch(() => {});
    return done;
  }

  protected redraw(delayMs: number = 0): void {
    clearTimeout(this.timer);
    if (this.isQueued || !this.isReady) return;
    this.timer = setTimeout(() => {
      this.isQueued = true;
      void this.inTurn(() =>
        this.show().catch(({ message }: Error) => this.post({ type: 'failure', summary: message })),
      );
    }, delayMs);
  }

  /** Selects the item at the cursor, and returns its id. */
  protected followCursor({ document, selection }: TextEditor): string | undefined {
    const item = this.itemAt(document.uri, selection.start);
    // A click has just put the cursor there, and its target may lie inside another item.
    const isOurMove = this.lastOpened?.range.start.isEqual(selection.start);
    if (item && !isOurMove) this.post({ type: 'select', item });
    if (!isOurMove) this.lastOpened = undefined;
    return item;
  }

  protected async open(id: string, takeFocus: boolean): Promise<TextEditor | undefined> {
    const place = (this.lastOpened = this.scene?.places.get(id));
    if (!place) return undefined;
    const other = window.tabGroups.all.find(({ viewColumn }) => viewColumn !== this.panel.viewColumn);
    return window.showTextDocument(Uri.file(place.file), {
      viewColumn: other?.viewColumn ?? ViewColumn.Beside,
      selection: new Range(place.range.start, place.range.start),
      preserveFocus: !takeFocus,
    });
  }

  private post(message: ToPage): void {
    if (this.isReady) void this.panel.webview.postMessage(message);
  }

  private followModel(): void {
    const { active, statuses } = this.session.server;
    const status = statuses.find(({ folder }) => folder === this.folder);
    const model = `${active} ${status?.phase} ${status?.epoch}`;
    if (!this.isReady || !this.panel.visible || model === this.seenModel) return;
    this.seenModel = model;
    this.redraw(this.settleMs);
  }

  private async show(): Promise<void> {
    this.isQueued = false;
    const scene = await this.draw();
    const isNew = scene.drawing.view !== this.scene?.drawing.view;
    this.scene = scene;
    const editor = window.activeTextEditor;
    const select = isNew
      ? (scene.select ?? (editor && this.itemAt(editor.document.uri, editor.selection.start)))
      : undefined;
    this.post({ type: 'drawing', drawing: scene.drawing, select });
    this.showProblems();
  }

  /** The innermost. An item comes after those that hold it. */
  private itemAt({ fsPath }: Uri, position: Position): string | undefined {
    const holds = ({ file, range }: Place): boolean =>
      !range.isEmpty && range.contains(position) && Uri.file(file).fsPath === fsPath;
    const { drawing, places } = this.scene ?? {};
    return drawing?.items.findLast(({ id }) => holds(places?.get(id) as Place))?.id;
  }

  private showProblems(): void {
    if (!this.scene) return;
    const ids = this.scene.drawing.items.map(({ id }) => id);
    const files = new Set(Array.from(this.scene.places.values(), ({ file }) => file));
    const problems = Array.from(files, (file) => Uri.file(file)).flatMap((uri) =>
      languages.getDiagnostics(uri).flatMap(({ range, severity, message }): Problem[] => {
        const id = severity <= DiagnosticSeverity.Warning && this.itemAt(uri, range.start);
        return id ? [{ item: ids.indexOf(id), isError: severity === DiagnosticSeverity.Error, message }] : [];
      }),
    );
    this.post({ type: 'problems', problems });
  }

  private async receive(message: FromPage): Promise<void> {
    switch (message.type) {
      case 'ready':
        // Also after a move to another window, which loads the page again, without its pictures.
        this.isReady = true;
        this.scene = undefined;
        if (message.width && message.height) this.stage = { width: message.width, height: message.height };
        return this.redraw();
      case 'open':
        return void (await this.open(message.id, message.takeFocus));
      case 'export':
        return this.save(message.png);
      default:
        try {
          await this.act(message);
        } finally {
          this.redraw();
        }
    }
  }

  private async save(png: string): Promise<void> {
    // Not in the mod, where it would be published with it.
    const defaultUri = Uri.joinPath(Uri.file(homedir()), `${parse(this.file).name}.png`);
    const target = await window.showSaveDialog({ defaultUri, filters: { [l10n.t('Images')]: ['png'] } });
    if (target) await workspace.fs.writeFile(target, Buffer.from(png, 'base64'));
  }
}
