import { basename, join } from 'node:path';
import { commands, Disposable, l10n, type QuickPickItem, Uri, window } from 'vscode';
import type { Bridge, Update, UpdatedFile } from '../../bridge/host';
import { excerpt } from '../commands/editing';
import { needBridge } from '../commands/needs';
import { rootOf } from '../projects';
import type { Session } from '../session';
import { loadedMods, modelState } from './ask';

const QUIET_MS = 3000;

const pending = ({ files }: Update): UpdatedFile[] => files.filter(({ state }) => state !== 'unchanged');

/** Keeps the game's version of each replaced file, and says so once when the game has changed any. */
export function noticePatches(session: Session): Disposable {
  const seen = new Map<string, string>();
  let lastState: string | undefined;
  let timer: NodeJS.Timeout | undefined;

  async function look(folder: string): Promise<void> {
    const patches = session.bridges.get(folder)?.patches;
    const fingerprint = await patches?.fingerprint();
    if (!patches || fingerprint === undefined || fingerprint === seen.get(folder)) return;
    seen.set(folder, fingerprint);
    const changed = fingerprint ? pending(await patches.update({})).length : 0;
    if (changed === 0) return;
    const message = l10n.t('The game or a dependency has changed files that this mod replaces: {0}.', changed);
    if (await window.showWarningMessage(message, l10n.t('Review'))) await reviewPatch(session, folder);
  }

  function lookSoon(): void {
    clearTimeout(timer);
    timer = setTimeout(() => {
      const hasGame = (folder: string): boolean | undefined =>
        session.server.statuses
          .find((each) => each.folder === folder)
          ?.layers.some(({ origin }) => origin === 'vanilla');
      for (const folder of loadedMods(session).filter(hasGame))
        look(folder).catch((error: Error) => session.log.warn(error.message));
    }, QUIET_MS);
  }

  return Disposable.from(
    commands.registerCommand('cwtoolsBridge.updateOverrides', () => session.settled.then(() => reviewPatch(session))),
    session.onDidChange(() => {
      const state = modelState(session);
      if (state === undefined || state + session.bridges.all.size === lastState) return;
      lastState = state + session.bridges.all.size;
      lookSoon();
    }),
    window.onDidChangeWindowState(({ focused }) => focused && lookSoon()),
    new Disposable(() => clearTimeout(timer)),
  );
}

/** Lists what the patch changed. A file opens its diff, and the first entry writes all clean merges. */
async function reviewPatch(session: Session, folder?: string): Promise<void> {
  const project = session.projects.find((each) => each.folder === folder) ?? session.current;
  const bridge = (project && session.bridges.get(project.folder)) ?? needBridge(session);
  if (!project || !bridge) return;
  try {
    const preview = await bridge.patches.update({});
    const files = pending(preview);
    if (files.length === 0)
      return void window.showInformationMessage(l10n.t('No replaced file has changed since its copy was kept.'));
    const states = {
      merged: l10n.t('merges cleanly'),
      conflict: l10n.t('conflict'),
      gone: l10n.t('gone from the game'),
      unchanged: '',
    };
    const clean = files.filter(({ state }) => state === 'merged').length;
    const mergeAll = {
      label: `$(git-merge) ${l10n.t('Merge the files that merge cleanly: {0}', clean)}`,
      description: l10n.t('new problems: {0}', preview.diagnostics.length),
    };
    const rows = files.map((entry) => ({
      label: entry.file,
      description: states[entry.state],
      detail:
        entry.note ??
        [...(entry.added ?? []).map((id) => `+${id}`), ...(entry.removed ?? []).map((id) => `−${id}`)].join(' '),
      entry,
    }));
    const chosen = await window.showQuickPick<QuickPickItem & { entry?: UpdatedFile }>(
      clean > 0 ? [mergeAll, ...rows] : rows,
      {
        title: l10n.t('Update replaced files'),
      },
    );
    if (chosen?.entry)
      await showFile(session, bridge, Uri.file(join(rootOf(project), chosen.entry.file)), chosen.entry, preview);
    else if (chosen) await merge(bridge);
  } catch (error) {
    void window.showWarningMessage((error as Error).message);
  }
}

async function merge({ patches, writes }: Bridge): Promise<void> {
  const done = await patches.update({ write: true });
  const merged = done.files.filter(({ state }) => state === 'merged').length;
  const message = l10n.t('Files merged: {0}. Left to update by hand: {1}.', merged, pending(done).length - merged);
  if (done.writeId && (await window.showInformationMessage(message, l10n.t('Undo')))) await writes.revert(done.writeId);
}

/** A conflict has the mod's file on the right, where the diff's arrows carry the game's changes into it. */
async function showFile(
  session: Session,
  { patches }: Bridge,
  own: Uri,
  { file, state }: UpdatedFile,
  { previews }: Update,
): Promise<void> {
  const text = previews.get(file);
  const proposed = text === undefined ? undefined : excerpt(session, text, basename(file));
  const title = `${basename(file)} (${state === 'merged' ? l10n.t('after the merge') : l10n.t("the game's side ↔ this mod")})`;
  if (!proposed) await window.showTextDocument(own);
  else await commands.executeCommand('vscode.diff', ...(state === 'merged' ? [own, proposed] : [proposed, own]), title);
  if (state === 'merged') return;
  const message = l10n.t('Bring {0} up to date and save it, then mark it as done.', file);
  if (await window.showInformationMessage(message, l10n.t('Mark as done'))) await patches.update({ resolved: [file] });
}
