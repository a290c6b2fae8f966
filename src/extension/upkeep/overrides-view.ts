import { basename, dirname } from 'node:path';
import {
  type Command,
  commands,
  Disposable,
  EventEmitter,
  l10n,
  Range,
  ThemeIcon,
  TreeItem,
  TreeItemCollapsibleState,
  Uri,
  window,
} from 'vscode';
import type { DefinitionOverride, FileOverride } from '../../lsp/contract';
import type { Session } from '../session';
import { askModel, loadedMods, modelState } from './ask';

const VIEW = 'cwtoolsBridge.overrides';
const QUIET_MS = 2000;

/** Children are made when a row is opened, since a large mod has tens of thousands. */
type Row = TreeItem & { children?: () => Row[] };

function row(label: string, description: string, icon: string, command?: Command, children?: Row['children']): Row {
  const item = new TreeItem(label, TreeItemCollapsibleState[children ? 'Collapsed' : 'None']);
  return Object.assign(item, { description, iconPath: new ThemeIcon(icon), command, children });
}

function open({ file, line = 1 }: { file: string; line?: number }): Command {
  return {
    title: '',
    command: 'vscode.open',
    arguments: [Uri.file(file), { selection: new Range(line - 1, 0, line - 1, 0) }],
  };
}

function diff(left: FileOverride['loser'], right: FileOverride['loser'], line: number = 1): Command {
  const title = `${basename(right.file)} (${left.layer} ↔ ${right.layer})`;
  const options = { selection: new Range(line - 1, 0, line - 1, 0) };
  return { title, command: 'vscode.diff', arguments: [Uri.file(left.file), Uri.file(right.file), title, options] };
}

function fileRow({ file, loser, by, winner, dropped }: FileOverride): Row {
  const used = dropped.filter(({ usedBy }) => usedBy.length > 0);
  const drops = dropped.length > 0 && l10n.t('drops {0}, still used {1}', dropped.length, used.length);
  const children = (): Row[] =>
    [...used, ...dropped.filter(({ usedBy }) => usedBy.length === 0)].map(({ type, id, usedBy }) => {
      const uses = (): Row[] =>
        usedBy.map((use) => row(`${basename(use.file)}:${use.line}`, l10n.t('still uses it'), 'references', open(use)));
      return usedBy.length > 0 ? row(id, type, 'warning', undefined, uses) : row(id, type, 'trash', open(loser));
    });
  const description = [drops, dirname(file), `${by} › ${loser.layer}`].filter(Boolean).join(' · ');
  const command = winner ? diff(loser, winner) : open(loser);
  return row(basename(file), description, used.length > 0 ? 'warning' : 'file', command, drops ? children : undefined);
}

function definitionRow({ type, id, language, strategy, winner, losers, others }: DefinitionOverride): Row {
  const undecided =
    strategy === 'error' ? l10n.t('clashes') : winner || strategy === 'merge' ? l10n.t('merges') : l10n.t('may win');
  const copies = [...(winner ? [winner] : []), ...others, ...losers];
  const children = (): Row[] =>
    copies.map((copy) => {
      const fate = copy === winner ? l10n.t('wins') : losers.includes(copy) ? l10n.t('loses') : undecided;
      return row(
        copy.layer,
        `${fate} · ${basename(copy.file)}:${copy.line}`,
        copy === winner ? 'check' : 'circle-small',
        open(copy),
      );
    });
  const own = copies.find(({ origin }) => origin === 'workspace');
  const compare = own && { title: '', command: 'cwtoolsBridge.compareWithGame', arguments: [own] };
  return language
    ? row(id, language, 'symbol-text', undefined, children)
    : row(id, type, 'symbol-class', compare, children);
}

function groupsOf(files: FileOverride[], definitions: DefinitionOverride[]): Row[] {
  const group = <T>(label: string, icon: string, items: T[], show: (item: T) => Row): Row[] =>
    items.length > 0 ? [row(label, String(items.length), icon, undefined, () => items.map(show))] : [];
  const isLost = ({ losers }: DefinitionOverride): boolean => losers.some(({ origin }) => origin === 'workspace');
  return [
    ...group(
      l10n.t('Replaced files'),
      'files',
      files.filter(({ winner, identical }) => winner && !identical),
      fileRow,
    ),
    ...group(
      l10n.t('Identical copies'),
      'copy',
      files.filter(({ identical }) => identical),
      fileRow,
    ),
    ...group(
      l10n.t('Hidden by replace_path'),
      'eye-closed',
      files.filter(({ winner }) => !winner),
      fileRow,
    ),
    ...group(l10n.t('Definitions that this mod loses'), 'warning', definitions.filter(isLost), definitionRow),
    ...group(
      l10n.t('Overridden and merged definitions'),
      'layers',
      definitions.filter((each) => !isLost(each) && !each.language),
      definitionRow,
    ),
    ...group(
      l10n.t('Overridden localisation keys'),
      'symbol-text',
      definitions.filter((each) => !isLost(each) && each.language),
      definitionRow,
    ),
  ];
}

/** The "Overrides" view, for the current mod. It asks the server only while it can be seen. */
export function showOverrides(session: Session): Disposable {
  const changed = new EventEmitter<void>();
  let rows: Row[] = [];
  let shown = '';
  let lastState: string | undefined;
  let timer: NodeJS.Timeout | undefined;
  const view = window.createTreeView<Row>(VIEW, {
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem: (item) => item,
      getChildren: (parent) => parent?.children?.() ?? rows,
    },
  });

  async function refresh(): Promise<void> {
    const folder = session.current?.folder;
    const found = view.visible && folder ? await askModel(session, folder, 'overrides', undefined) : undefined;
    // A redraw swallows a click that is under way.
    if (!found || shown === (shown = JSON.stringify(found))) return;
    rows = groupsOf(found.files, found.definitions);
    view.message = rows.length > 0 ? undefined : l10n.t('This mod overrides nothing that is loaded.');
    changed.fire();
  }

  return Disposable.from(
    view,
    view.onDidChangeVisibility(refresh),
    session.onDidChange(() => {
      const state = modelState(session);
      if (state === undefined || state + session.current?.folder === lastState) return;
      lastState = state + session.current?.folder;
      const hasLayers = (session.status(session.current)?.layers.length ?? 0) > 1;
      void commands.executeCommand(
        'setContext',
        'cwtoolsBridge.hasLayers',
        hasLayers && loadedMods(session).length > 0,
      );
      clearTimeout(timer);
      timer = setTimeout(refresh, QUIET_MS);
    }),
    new Disposable(() => clearTimeout(timer)),
  );
}
