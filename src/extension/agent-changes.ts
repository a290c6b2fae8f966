import { posix } from 'node:path';
import {
  commands,
  Disposable,
  env,
  EventEmitter,
  l10n,
  languages,
  ThemeIcon,
  type TreeDataProvider,
  TreeItem,
  TreeItemCollapsibleState,
  Uri,
  window,
  workspace,
} from 'vscode';
import type { AgentWrite, WriteHistory } from '../bridge/host';
import { needBridge } from './commands/needs';
import { LANGUAGES } from './languages';
import type { Session } from './session';

const VIEW = 'cwtoolsBridge.agentChanges';
const SCHEME = 'cwtools-change';

/** A write, or with `index` one of its files. */
interface Row {
  folder: string;
  write: AgentWrite;
  index?: number;
}

const stateOf = (rows: Row[]): string => rows.map(({ write }) => `${write.id} ${write.undone}`).join();

class ChangesTree implements TreeDataProvider<Row> {
  private readonly changed = new EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  /** Undefined until the view has been opened. */
  private shown?: Promise<Row[]>;
  private watched = new Map<WriteHistory, { dispose(): void }>();

  constructor(private readonly session: Session) {}

  /**
   * Redraws only an opened view, and only when there is something new. A redraw swallows a click that is under way, and
   * one that meets the view's first drawing leaves its rows without their files.
   */
  async refresh(): Promise<void> {
    if (!this.shown) return;
    const rows = await this.writes();
    if (stateOf(await this.shown.catch(() => [])) !== stateOf(rows)) this.changed.fire();
  }

  /** Bridges come and go with the window's folders. */
  followBridges(): void {
    const histories = [...this.session.bridges.all.values()].map(({ writes }) => writes);
    if (histories.length === this.watched.size && histories.every((history) => this.watched.has(history))) return;
    this.watched.forEach((subscription) => subscription.dispose());
    this.watched = new Map(histories.map((history) => [history, history.onChange(() => this.refresh())]));
    void commands.executeCommand('setContext', 'cwtoolsBridge.servesAgents', histories.length > 0);
    void this.refresh();
  }

  async getChildren(parent?: Row): Promise<Row[]> {
    if (parent) return parent.write.files.map((_file, index) => ({ ...parent, index }));
    return (this.shown = this.writes());
  }

  private async writes(): Promise<Row[]> {
    const rows = new Map<string, Row>();
    // Two opened folders can be parts of one mod, and then share its journal.
    for (const [folder, { writes }] of this.session.bridges.all) {
      for (const write of await writes.list()) rows.set(`${writes.auditLog()} ${write.id}`, { folder, write });
    }
    return [...rows.values()].sort((a, b) => b.write.id.localeCompare(a.write.id));
  }

  getTreeItem(row: Row): TreeItem {
    const item = row.index === undefined ? writeItem(row.write) : fileItem(row, row.index);
    item.id = `${row.folder} ${row.write.id} ${row.index}`;
    return item;
  }
}

/** What agents wrote stays plain text: no label or tooltip here is Markdown. */
function writeItem({ summary, client, tool, time, accepted, undone }: AgentWrite): TreeItem {
  const item = new TreeItem(summary, TreeItemCollapsibleState[undone ? 'Collapsed' : 'Expanded']);
  const when = new Date(time).toLocaleString(env.language, { dateStyle: 'short', timeStyle: 'short' });
  const notes = [undone && l10n.t('reverted'), accepted && l10n.t('added errors: {0}', accepted.join(', '))].filter(
    Boolean,
  );
  item.description = [...notes, client.replace(/#[^#]*$/, ''), when].join(' · ');
  item.tooltip = [summary, ...notes, `${client}: ${tool}`, when].join('\n');
  item.iconPath = new ThemeIcon(undone ? 'discard' : accepted ? 'warning' : 'edit');
  item.contextValue = undone ? 'reverted' : 'write';
  return item;
}

function fileItem(row: Row, index: number): TreeItem {
  const { path, file, created, isText } = row.write.files[index];
  const item = new TreeItem(Uri.file(file));
  item.description = [posix.dirname(path), created && l10n.t('new')].filter(Boolean).join(' · ');
  item.tooltip = path;
  const side = (which: string): Uri =>
    Uri.from({
      scheme: SCHEME,
      path: `/${path}`,
      query: JSON.stringify([row.folder, row.write.id, index, which]),
    });
  const title = l10n.t('{0} (agent change)', posix.basename(path));
  item.command = isText
    ? { title, command: 'vscode.diff', arguments: [side('before'), side('after'), title] }
    : { title, command: 'vscode.open', arguments: [Uri.file(file)] };
  return item;
}

/** The "Agent changes" view: every write in the undo journal, with its diff and a way back. */
export function showAgentChanges(session: Session): Disposable {
  const tree = new ChangesTree(session);
  const historyOf = (folder: string): WriteHistory | undefined => session.bridges.get(folder)?.writes;
  return Disposable.from(
    window.registerTreeDataProvider(VIEW, tree),
    session.onDidChange(() => tree.followBridges()),
    // Another window may have written to the same mod.
    window.onDidChangeWindowState(({ focused }) => focused && tree.refresh()),
    workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent({ query }) {
        const [folder, id, index, side] = JSON.parse(query) as [string, string, number, 'before' | 'after'];
        return historyOf(folder)?.text(id, index, side);
      },
    }),
    workspace.onDidOpenTextDocument((document) => {
      const language = LANGUAGES.find(({ glob }) => languages.match({ scheme: SCHEME, pattern: glob }, document) > 0);
      if (language && document.languageId !== language.id)
        void languages.setTextDocumentLanguage(document, language.id);
    }),
    commands.registerCommand('cwtoolsBridge.revertChange', async (row?: Row) => {
      await (row && historyOf(row.folder)?.revert(row.write.id))?.catch((error: Error & { code?: string }) => {
        const edited = l10n.t(
          'Nothing was reverted: a file was edited after this change, and that edit would be lost.',
        );
        void window.showWarningMessage(error.code === 'conflict' ? edited : error.message);
      });
    }),
    commands.registerCommand('cwtoolsBridge.openAuditLog', async () => {
      await session.settled;
      const log = needBridge(session)?.writes.auditLog();
      if (!log) return;
      await window.showTextDocument(Uri.file(log)).then(undefined, () => {
        void window.showInformationMessage(l10n.t('No agent has written to this mod yet.'));
      });
    }),
  );
}
