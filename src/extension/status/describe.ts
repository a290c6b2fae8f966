import { l10n, workspace } from 'vscode';
import { GAMES } from '../../engine/setup-api';
import type { Progress, ProjectStatus, RulesInfo } from '../../lsp/contract';
import { type Project, isServed } from '../projects';
import type { Session } from '../session';
import { bridgeSettings } from '../settings';
import { noticeProblem } from './notices';
import { type Action, type Problem, action } from './problem';

export interface Description {
  icon: string;
  headline: string;
  facts: string[];
  /** The most pressing first. */
  problems: Problem[];
}

export function describe(session: Session): Description {
  const project = session.current;
  if (!project) return describeNothing(session);
  if (!isServed(project)) return describeAmbiguous(project);
  const status = session.status(project);
  const problems = [
    ...serverProblems(session, status),
    ...(status?.notices.map((notice) => noticeProblem(notice, status)) ?? []),
    ...agentProblems(session, project),
  ];
  problems.sort((a, b) => Number(b.severe) - Number(a.severe));
  const activity = activityOf(session, status);
  return {
    icon: activity ? 'sync~spin' : problems[0]?.severe ? 'warning' : 'check',
    headline: [projectName(project), activity].filter(Boolean).join(' · '),
    facts: [project.detection.reason, ...(status ? statusFacts(status) : []), ...agentFacts(session, project)],
    problems,
  };
}

function describeNothing({ projects }: Session): Description {
  const remedy = { title: l10n.t('Open a mod'), command: 'vscode.openFolder' };
  return {
    icon: 'circle-slash',
    headline: l10n.t('no mod'),
    facts: projects.map(({ detection }) => detection.reason),
    problems: [{ message: l10n.t('No Paradox mod is open.'), remedy, severe: false }],
  };
}

function describeAmbiguous({ detection }: Project): Description {
  const remedy = action(l10n.t('Choose a mod'), 'chooseMod');
  return {
    icon: 'warning',
    headline: l10n.t('several mods'),
    facts: [detection.reason],
    problems: [{ message: l10n.t('This folder holds several mods, so none is checked.'), remedy, severe: true }],
  };
}

function projectName({ detection: { gameId } }: Project): string {
  if (!gameId) return l10n.t('CWT rules');
  return gameId === 'paradox' ? l10n.t('unknown game') : GAMES[gameId].title;
}

function activityOf({ server: { state, external } }: Session, status?: ProjectStatus): string | undefined {
  if (state.kind === 'restarting') return l10n.t('restarting');
  if (state.kind === 'crashed' || (state.kind === 'running' && external)) return undefined;
  if (!status) return l10n.t('starting');
  if (status.phase === 'rules') return l10n.t('getting rules');
  if (status.phase === 'loading') return status.progress ? progressText(status.progress) : l10n.t('loading');
  return undefined;
}

function progressText({ step, done, total }: Progress): string {
  const percent = Math.floor((100 * done) / Math.max(total, 1));
  if (step === 'scanning') return l10n.t('finding files');
  return step === 'indexing' ? l10n.t('indexing {0}%', percent) : l10n.t('checking {0}%', percent);
}

export function rulesFact({ source, folder, date }: RulesInfo): string {
  return l10n.t('Rules: {0}', [source === 'local' ? folder : source, date?.slice(0, 10)].filter(Boolean).join(', '));
}

function statusFacts({ rules, supportedVersion, layers, summary }: ProjectStatus): string[] {
  const game = layers.find(({ origin }) => origin === 'vanilla');
  return [
    rules && rulesFact(rules),
    supportedVersion && l10n.t('The mod supports game version {0}', supportedVersion),
    game && l10n.t('Game: {0}', game.root),
    summary && l10n.t('Files: {0}, errors: {1}, warnings: {2}', summary.files, summary.errors, summary.warnings),
    summary?.unchecked && l10n.t('References left unchecked: {0}', summary.unchecked),
  ].filter((fact): fact is string => Boolean(fact));
}

function agentFacts({ bridges, server }: Session, { folder }: Project): string[] {
  const facts = server.external ? [l10n.t('An external language server is in use.')] : [];
  const bridge = bridges.get(folder);
  if (!bridge) return facts;
  return [
    ...facts,
    bridgeSettings().readOnly ? l10n.t('Agents can only read.') : l10n.t('Agents can read and write.'),
    bridge.mcpUrl ? l10n.t('MCP endpoint: {0}', bridge.mcpUrl) : l10n.t('The MCP endpoint is off; stdio works.'),
  ];
}

export function serverProblems({ server: { state } }: Session, status?: ProjectStatus): Problem[] {
  const restart = action(l10n.t('Restart the server'), 'restart');
  const severe = (message: string, remedy: Action): Problem[] => [{ message, remedy, severe: true }];
  if (state.kind === 'crashed') return severe(l10n.t('The language server keeps stopping: {0}', state.cause), restart);
  if (state.kind === 'restarting') {
    return severe(l10n.t('The language server stopped: {0}', state.cause), action(l10n.t('Show the log'), 'showLog'));
  }
  return status?.phase === 'failed' ? severe(l10n.t('Loading failed: {0}', status.error ?? ''), restart) : [];
}

export function agentProblems({ bridges }: Session, { folder }: Project): Problem[] {
  if (!workspace.isTrusted) {
    const remedy = { title: l10n.t('Manage workspace trust'), command: 'workbench.trust.manage' };
    return [{ message: l10n.t('Agents cannot connect until this workspace is trusted.'), remedy, severe: false }];
  }
  const failure = bridges.failures.get(folder);
  if (!failure) return [];
  const remedy = action(l10n.t('Try again'), 'restart');
  return [{ message: l10n.t('Agents cannot connect: {0}', failure), remedy, severe: true }];
}
