import { basename } from 'node:path';
import {
  ColorThemeKind,
  DiagnosticSeverity,
  Disposable,
  l10n,
  languages,
  Range,
  type TextEditor,
  Uri,
  ViewColumn,
  type WebviewPanel,
  window,
  workspace,
  WorkspaceEdit,
} from 'vscode';
import type { Drawing, DrawingRequest, Miss, Move, WhenReady } from '../../lsp/contract';
import type { Session } from '../session';
import { previewHtml } from './html';
import type { FromPage, Problem, ToPage } from './messages';

type Item = Drawing['items'][number];

/** Lets the language client send an edit before the drawing is asked for. */
const SETTLE_MS = 10;

const asRange = ({ start, end }: Item['range']): Range =>
  new Range(start.line, start.character, end.line, end.character);

/** The drawing of one file, kept in step with the model, the cursor and the theme. */
export class PreviewPanel {
  private readonly panel: WebviewPanel;
  private drawing?: Drawing;
  /** Drawings and moves run one after another, so that each works on the last one's result. */
  private work: Promise<unknown> = Promise.resolve();
  private isDue = false;
  private isReady = false;
  private seenModel?: string;

  constructor(
    private readonly session: Session,
    private readonly folder: string,
    private readonly request: DrawingRequest,
    onClose: () => void,
  ) {
    const pages = Uri.joinPath(session.context.extensionUri, 'dist', 'pages');
    const panel = (this.panel = window.createWebviewPanel(
      'cwtoolsBridge.preview',
      l10n.t('Preview: {0}', basename(request.file)),
      { viewColumn: ViewColumn.Beside, preserveFocus: true },
      { enableScripts: true, enableForms: false, localResourceRoots: [pages], retainContextWhenHidden: true },
    ));
    const listeners = Disposable.from(
      panel.webview.onDidReceiveMessage((message: FromPage) =>
        this.receive(message).catch((error: Error) => window.showErrorMessage(error.message)),
      ),
      panel.onDidChangeViewState(() => this.followModel()),
      session.onDidChange(() => this.followModel()),
      workspace.onDidChangeTextDocument(
        ({ document }) => document.uri.scheme === 'file' && panel.visible && this.redraw(),
      ),
      window.onDidChangeActiveColorTheme(() => this.redraw()),
      window.onDidChangeTextEditorSelection(({ textEditor }) => this.followCursor(textEditor)),
      languages.onDidChangeDiagnostics(() => this.showProblems()),
    );
    panel.onDidDispose(() => {
      this.isReady = false;
      listeners.dispose();
      onClose();
    });
    panel.webview.html = previewHtml(panel.webview, pages);
  }

  reveal(): void {
    this.panel.reveal();
  }

  private post(message: ToPage): void {
    if (this.isReady) void this.panel.webview.postMessage(message);
  }

  private inTurn(job: () => Promise<void>): Promise<void> {
    const done = this.work.then(job);
    this.work = done.catch(() => {});
    return done;
  }

  /** Rejects with a message for the person when there is no answer now. */
  private async ask<T>(name: 'drawing' | 'moveItem', more: object): Promise<T | Miss> {
    const { server } = this.session;
    if (!server.active) throw new Error(l10n.t('The preview will follow once the language server is running.'));
    const isLight = [ColorThemeKind.Light, ColorThemeKind.HighContrastLight].includes(window.activeColorTheme.kind);
    const knownPictures = Object.keys(this.drawing?.pictures ?? {});
    const params = { ...this.request, theme: isLight ? 'light' : 'dark', knownPictures, ...more };
    const answer = (await server.send('cwtools/query', { folder: this.folder, name, params })) as WhenReady<T | Miss>;
    if (answer.ready) return answer.value;
    throw new Error(answer.status.error ?? l10n.t('The preview will follow once the mod has loaded.'));
  }

  private followModel(): void {
    const { active, statuses } = this.session.server;
    const status = statuses.find(({ folder }) => folder === this.folder);
    const model = `${active} ${status?.phase} ${status?.epoch}`;
    if (!this.isReady || !this.panel.visible || model === this.seenModel) return;
    this.seenModel = model;
    this.redraw();
  }

  private redraw(): void {
    if (this.isDue || !this.isReady) return;
    this.isDue = true;
    const draw = (): Promise<void> => {
      this.isDue = false;
      return this.draw().catch((error: Error) => this.post({ type: 'failure', summary: error.message }));
    };
    setTimeout(() => void this.inTurn(draw), SETTLE_MS);
  }

  private async draw(): Promise<void> {
    const { id } = this.request;
    let drawing = await this.ask<Drawing>('drawing', {});
    // Its id may just have been edited.
    if ('miss' in drawing) drawing = await this.ask<Drawing>('drawing', { id: undefined });
    if ('miss' in drawing)
      throw new Error(l10n.t('This file has no focus tree, technologies, missions or old-style window.'));
    const isNew = drawing.id !== this.drawing?.id;
    if (this.request.id === id) this.request.id = drawing.id;
    this.drawing = drawing;
    const { items, missingArt } = drawing;
    let summary = l10n.t('Items: {0}.', items.length);
    if (missingArt.length > 0) summary += ` ${l10n.t('Missing pictures: {0}.', missingArt.length)}`;
    const details = missingArt.slice(0, 20).map(({ name, reason }) => `${name}: ${reason}`);
    this.post({ type: 'drawing', drawing, summary, details: details.join('\n') });
    this.showProblems();
    const editor = window.activeTextEditor;
    const item = isNew && editor && this.itemAt(editor.document.uri, editor.selection);
    if (item) this.post({ type: 'select', item: item.id });
  }

  /** The innermost. An item comes after those that hold it. */
  private itemAt({ fsPath }: Uri, { start }: Range): Item | undefined {
    return this.drawing?.items.findLast(
      ({ file, range }) => asRange(range).contains(start) && Uri.file(file).fsPath === fsPath,
    );
  }

  private followCursor({ document, selection }: TextEditor): void {
    const item = this.itemAt(document.uri, selection);
    if (item) this.post({ type: 'select', item: item.id });
    if (document.fileName !== this.request.file) return;
    this.request.position = { line: selection.active.line, character: selection.active.character };
    if (item || this.drawing?.kind !== 'window') return;
    this.request.id = undefined;
    this.redraw();
  }

  private showProblems(): void {
    const items = this.drawing?.items ?? [];
    const problems = [...new Set(items.map(({ file }) => file))].flatMap((file) =>
      languages.getDiagnostics(Uri.file(file)).flatMap(({ range, severity, message }): Problem[] => {
        const item = severity <= DiagnosticSeverity.Warning && this.itemAt(Uri.file(file), range);
        return item ? [{ item: items.indexOf(item), isError: severity === DiagnosticSeverity.Error, message }] : [];
      }),
    );
    this.post({ type: 'problems', problems });
  }

  private async receive(message: FromPage): Promise<void> {
    switch (message.type) {
      case 'ready':
        // Also after a move to another window, which loads the page again, without its pictures.
        this.isReady = true;
        this.drawing = undefined;
        return this.redraw();
      case 'choose':
        this.request.id = message.id;
        return this.redraw();
      case 'switch':
        this.request.switches = { ...this.request.switches, [message.name]: message.isOn };
        return this.redraw();
      case 'open':
        return void (await this.open(message.item, message.takeFocus));
      case 'move':
        return this.inTurn(() => this.move(message)).finally(() => this.redraw());
    }
  }

  private async open(id: string, takeFocus: boolean): Promise<TextEditor | undefined> {
    const item = this.drawing?.items.find((each) => each.id === id);
    if (!item) return undefined;
    const other = window.tabGroups.all.find(({ viewColumn }) => viewColumn !== this.panel.viewColumn);
    const { start } = asRange(item.range);
    return window.showTextDocument(Uri.file(item.file), {
      viewColumn: other?.viewColumn ?? ViewColumn.Beside,
      selection: new Range(start, start),
      preserveFocus: !takeFocus,
    });
  }

  /** One unsaved edit. After a drag the editor has the keyboard, so that Undo takes it back. */
  private async move({ item, by, takeFocus }: Extract<FromPage, { type: 'move' }>): Promise<void> {
    const document = (await this.open(item, takeFocus))?.document;
    if (!document) return;
    const { version, uri } = document;
    const move = await this.ask<Move>('moveItem', { item, by });
    if ('miss' in move) throw new Error(move.miss.message);
    const edit = new WorkspaceEdit();
    for (const { range, text } of move.edits) edit.replace(uri, asRange(range), text);
    const isCurrent = document.version === version && Uri.file(move.file).fsPath === uri.fsPath;
    if (!isCurrent || !(await workspace.applyEdit(edit)))
      throw new Error(l10n.t('The file changed meanwhile, so nothing was moved.'));
  }
}
