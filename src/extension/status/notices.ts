import { l10n } from 'vscode';
import { GAMES } from '../../engine/setup-api';
import type { Notice, ProjectStatus } from '../../lsp/contract';
import { type Action, type Problem, action } from './problem';

const openSettings = (title: string, query: string): Action => ({
  title,
  command: 'workbench.action.openSettings',
  args: [query],
});

/** The server words its notices for the command line too, so here each kind gets the editor's words and buttons. */
export function noticeProblem({ id, message, subject = '' }: Notice, { detection, download }: ProjectStatus): Problem {
  const game = GAMES[detection.gameId ?? 'paradox'].title;
  const chooseRules = action(l10n.t('Choose a rules folder'), 'chooseRules');
  const downloadAgain = action(l10n.t('Try the download again'), 'reloadRules');
  const findGame = action(l10n.t('Find the game folder'), 'findGame');
  switch (id) {
    case 'unknownGame':
      return {
        message: l10n.t('Nothing tells which game this mod is for.'),
        remedy: action(l10n.t('Pick the game'), 'pickGame'),
        severe: true,
      };
    case 'noRules':
      return {
        message: l10n.t('There are no rules for {0}, so only syntax is checked.', game),
        detail: download
          ? download.failure &&
            l10n.t(
              '{0} could not be downloaded: {1}. A copy of that repository, unpacked in any folder, will do.',
              download.source,
              download.failure,
            )
          : message,
        remedy: chooseRules,
        alternative: download && downloadAgain,
        severe: true,
      };
    case 'staleRules':
      return { message, remedy: downloadAgain, severe: false };
    case 'otherRules':
      return { message, remedy: chooseRules, severe: false };
    case 'noDump':
      return {
        message: l10n.t('The rules are older than {0}.', game),
        detail: l10n.t(
          'To add all its triggers and effects to them, start the game with -debug_mode and run in its console: {0}.',
          subject,
        ),
        remedy: action(l10n.t('Reload rules'), 'reloadRules'),
        severe: false,
      };
    case 'noGame':
      return {
        message: l10n.t('{0} was not found, so names that the game may define are not checked.', game),
        remedy: findGame,
        severe: false,
      };
    case 'badGamePath':
      return { message, remedy: findGame, severe: true };
    case 'badDlc':
    case 'olderGame':
      return { message, remedy: findGame, severe: false };
    case 'missingDependency':
      return {
        message: l10n.t('The dependency "{0}" is not loaded, so names that it may define are not checked.', subject),
        remedy: openSettings(l10n.t('Add the dependency'), 'cwtools.dependencies'),
        severe: false,
      };
    case 'playset':
      return { message, remedy: openSettings(l10n.t('Open the settings'), 'cwtools.playset'), severe: false };
    case 'otherServer':
      return { message, remedy: openSettings(l10n.t('Open the settings'), 'cwtools.server'), severe: true };
    case 'badSetting':
      return { message, remedy: openSettings(l10n.t('Open the settings'), '@modified cwtools.'), severe: true };
  }
}

export function rulesProblem(status: ProjectStatus): Problem | undefined {
  const notice = status.notices.find(({ id }) => id === 'noRules' || id === 'staleRules');
  return notice && noticeProblem(notice, status);
}
