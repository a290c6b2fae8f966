import type { ExtensionContext } from 'vscode';
import { showAgentChanges } from './agent-changes';
import { type ExtensionApi, createApi } from './api';
import { registerWithEditorAgent } from './editor-agent';
import { noticeFailedDownload } from './commands/rules';
import { registerCommands } from './commands/table';
import { trackWalkthrough } from './commands/walkthrough';
import { adoptDocuments } from './documents/adopt';
import { guardSaves } from './documents/save-guard';
import { saveAgainAfterUndo } from './documents/undo-during-save';
import { reportUnsavableLetters } from './documents/unsavable-letters';
import { Graphs } from './graph/graphs';
import { noticeOtherExtensions } from './other-extensions';
import { registerPreviews } from './preview/previews';
import { Session } from './session';
import { showStatus } from './status/item';
import { followGameLog } from './upkeep/game-log';
import { showOverrides } from './upkeep/overrides-view';
import { noticePatches } from './upkeep/patches';

let session: Session | undefined;

/** Only registers. Looking at the disk, the server and the bridge all come after it has returned. */
export function activate(context: ExtensionContext): ExtensionApi {
  const started = (session = new Session(context, (owner) => new Graphs(owner)));
  context.subscriptions.push(
    registerCommands(started),
    registerPreviews(started),
    showStatus(started),
    showAgentChanges(started),
    showOverrides(started),
    noticePatches(started),
    followGameLog(started),
    adoptDocuments(started),
    guardSaves(started),
    saveAgainAfterUndo(started),
    reportUnsavableLetters(started),
    registerWithEditorAgent(started),
    noticeOtherExtensions(started),
    noticeFailedDownload(started),
    trackWalkthrough(started),
  );
  void started.refresh();
  return createApi(started);
}

export function deactivate(): Promise<void> | undefined {
  return session?.stop();
}
