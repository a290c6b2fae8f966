import { basename } from 'node:path';
import { ColorThemeKind, l10n, Range, type TextEditor, Uri, window, workspace, WorkspaceEdit } from 'vscode';
import type { Drawing, DrawingRequest, Miss, Move, WhenReady } from '../../lsp/contract';
import type { Action, PageDrawing } from '../panel/messages';
import { DrawingPanel, type Scene } from '../panel/panel';
import type { Session } from '../session';

const MOST_REASONS = 20;

const asRange = ({ start, end }: Drawing['items'][number]['range']): Range =>
  new Range(start.line, start.character, end.line, end.character);

function legendOf({ kind, palette }: Drawing): PageDrawing['legend'] {
  const line = (colour: string, dashes: string = ''): string =>
    `<path d="M0 6H26" stroke-width="2.5" stroke="${colour}" stroke-dasharray="${dashes}"/>`;
  const box = (dashes: string = ''): string =>
    `<rect x="1" y="1" width="24" height="10" fill="none" stroke="${palette.faint}" stroke-dasharray="${dashes}"/>`;
  const missing = { sample: box('3 3'), text: l10n.t('Missing picture') };
  if (kind === 'window') return [{ sample: box(), text: l10n.t('Container or list') }, missing];
  return [
    { sample: line(palette.link), text: l10n.t('Needs') },
    { sample: line(palette.link, '6 5'), text: l10n.t('Needs one of') },
    { sample: line(palette.exclusion), text: l10n.t('Excludes') },
    missing,
  ];
}

/** A file's tree or window, as the game lays it out. */
export class PreviewPanel extends DrawingPanel {
  /** Lets the language client send an edit before the drawing is asked for. */
  protected readonly settleMs = 10;
  private shown?: Pick<Drawing, 'id' | 'kind'>;
  private view = 0;
  /** The first drawing is made while the page loads. */
  private early?: Promise<Drawing | Miss | undefined>;

  constructor(
    session: Session,
    protected readonly folder: string,
    private readonly request: DrawingRequest,
    onClose: () => void,
  ) {
    super(session, 'cwtoolsBridge.preview', l10n.t('Preview: {0}', basename(request.file)), onClose);
    this.early = this.ask<Drawing>('drawing', {}).catch(() => undefined);
    this.listen(
      workspace.onDidChangeTextDocument(
        ({ document }) => document.uri.scheme === 'file' && this.panel.visible && this.redraw(this.settleMs),
      ),
      window.onDidChangeActiveColorTheme(() => this.redraw()),
    );
  }

  get file(): string {
    return this.request.file;
  }

  protected async draw(): Promise<Scene> {
    const asked = this.request.id;
    const early = await this.early;
    this.early = undefined;
    // The text may have changed since.
    if (early) this.redraw();
    let answer = early ?? (await this.ask<Drawing>('drawing', {}));
    // Its id may just have been edited.
    if ('miss' in answer) answer = await this.ask<Drawing>('drawing', { id: undefined });
    if ('miss' in answer)
      throw new Error(l10n.t('This file has no focus tree, technologies, missions or old-style window.'));
    const { id, kind, ids, bounds, palette, markup, pictures, items, hidden, switches, missingArt } = answer;
    if (this.request.id === asked) this.request.id = id;
    if (this.shown && this.shown.id !== id && ids.includes(this.shown.id)) this.view++;
    this.shown = { id, kind };
    let summary = l10n.t('Items: {0}.', items.length);
    if (hidden > 0) summary += ` ${l10n.t('In branches that are off: {0}.', hidden)}`;
    if (missingArt.length > 0) summary += ` ${l10n.t('Missing pictures: {0}.', missingArt.length)}`;
    const reasons = missingArt.slice(0, MOST_REASONS).map(({ name, reason }) => `${name}: ${reason}`);
    const drawing: PageDrawing = {
      ...{ view: this.view, bounds, paper: palette.paper, markup, pictures, switches, summary },
      items: items.map(({ id, label, x, y, width, height, step }) => ({ id, label, x, y, width, height, step })),
      isNested: kind === 'window',
      choice: ids.length > 1 ? { label: l10n.t('Show'), options: ids, value: id } : undefined,
      legend: legendOf(answer),
      details: reasons.join('\n'),
      keys: l10n.t('Arrow keys select, Shift with an arrow or a drag moves, Enter opens, + and - zoom, 0 fits.'),
    };
    return { drawing, places: new Map(items.map(({ id, file, range }) => [id, { file, range: asRange(range) }])) };
  }

  protected async act(action: Action): Promise<void> {
    const { request } = this;
    if (action.type === 'choose') request.id = action.value;
    if (action.type === 'switch') request.switches = { ...request.switches, [action.name]: action.isOn };
    if (action.type === 'move') await this.inTurn(() => this.move(action));
  }

  /** Among windows, the cursor also chooses which is shown. */
  protected override followCursor(editor: TextEditor): string | undefined {
    const item = super.followCursor(editor);
    if (editor.document.fileName !== this.file) return item;
    const { line, character } = editor.selection.active;
    this.request.position = { line, character };
    if (!item && this.shown?.kind === 'window') {
      this.request.id = undefined;
      this.redraw(this.settleMs);
    }
    return item;
  }

  /** Rejects with a message for the person when there is no answer now. */
  private async ask<T>(name: 'drawing' | 'moveItem', more: object): Promise<T | Miss> {
    const { server } = this.session;
    if (!server.active) throw new Error(l10n.t('The preview will follow once the language server is running.'));
    const isLight = [ColorThemeKind.Light, ColorThemeKind.HighContrastLight].includes(window.activeColorTheme.kind);
    const knownPictures = Object.keys(this.scene?.drawing.pictures ?? {});
    const params = { ...this.request, theme: isLight ? 'light' : 'dark', knownPictures, ...more };
    const answer = (await server.send('cwtools/query', { folder: this.folder, name, params })) as WhenReady<T | Miss>;
    if (answer.ready) return answer.value;
    throw new Error(answer.status.error ?? l10n.t('The preview will follow once the mod has loaded.'));
  }

  /** One unsaved edit. After a drag the editor has the keyboard, so that Undo takes it back. */
  private async move({ item, by, takeFocus }: Extract<Action, { type: 'move' }>): Promise<void> {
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
