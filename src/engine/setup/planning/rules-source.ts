import { join } from 'node:path';
import { readRecord, RECORD_FILE, remoteRules, type RemoteRules } from '../downloads/store';
import { isRuleFile } from '../detection/content';
import { Folder, stampOf, statOf } from '../detection/folder';
import type { Game } from '../game';
import { isRulesInput } from '../rule-files';
import type { Notice, RulesInfo, SetupInput } from './input';
import type { Settings } from './settings';
import { defaultStorage } from './storage';

/** Some checkouts keep the game's dumps in one of these, beside `config`. */
const DUMP_FOLDERS = ['script-docs', 'game-docs'];
const MAX_RULES_DEPTH = 8;
const REPOSITORY = /^(https:\/\/[\w.:-]+\/|http:\/\/(127\.0\.0\.1|localhost)(:\d+)?\/)?\w[\w.-]*(\/\w[\w.-]*)+\/?$/;
const REVISION = /^\w(?!.*\.\.)[\w./+@-]*$/;
const WITHOUT_RULES = 'Only syntax and the format of localisation are checked.';

export interface RulesSource {
  rules?: RulesInfo;
  /** Where the rules come from, when they are downloaded. There may be no copy yet. */
  remote?: RemoteRules;
  /** The files and folders on which the choice rests. */
  inputs?: string[];
  /** Changes whenever the rules do. */
  rulesStamp?: string;
  notices: Notice[];
}

const isRepository = (value: unknown): value is string =>
  typeof value === 'string' && REPOSITORY.test(value) && (!value.includes(':') || URL.canParse(value));

const withSubfolders = (folder: Folder, depth = MAX_RULES_DEPTH): Folder[] => [
  folder,
  ...(depth === 0 ? [] : folder.folders.flatMap((child) => withSubfolders(child, depth - 1))),
];

const ruleFiles = ({ files, path }: Folder): string[] => files.filter(isRulesInput).map((name) => join(path, name));

function localRules(path: string, source: string): RulesSource {
  const given = new Folder(path);
  const inCheckout = given.name.toLowerCase() === 'config' && DUMP_FOLDERS.some((name) => given.parent?.folder(name));
  const folder = (inCheckout && given.parent) || given;
  const folders = withSubfolders(folder);
  const files = folders.flatMap(ruleFiles);
  const inputs = [...folders.map(({ path }) => path), ...files];
  if (!files.some(isRuleFile)) {
    const message = `${source} points at ${given.path}, which holds no .cwt file. ${WITHOUT_RULES}`;
    return { inputs, notices: [{ id: 'noRules', message }] };
  }
  const stats = files.map(statOf);
  const newest = stats.reduce((time, stat) => Math.max(time, stat?.mtimeMs ?? 0), 0);
  return {
    rules: { folder: folder.path, source: 'local', date: new Date(newest).toISOString() },
    inputs,
    rulesStamp: stampOf(stats),
    notices: [],
  };
}

function downloadedRules(remote: RemoteRules, failure: string | undefined): RulesSource {
  const record = readRecord(remote);
  const inputs = [join(remote.store, RECORD_FILE)];
  if (!record) {
    const state = failure ? `could not be downloaded: ${failure}` : 'have not been downloaded yet';
    const remedy = 'Local rules can be given with the setting cwtools.rules_folder or with --rules.';
    const message = `The rules ${remote.label} ${state}. ${WITHOUT_RULES} ${remedy}`;
    return { remote, inputs, notices: [{ id: 'noRules', message }] };
  }
  const message = `The rules ${remote.label} could not be refreshed: ${record.failure}. The last download is in use.`;
  return {
    rules: { folder: join(remote.store, record.snapshot), source: remote.label, date: record.date },
    remote,
    inputs,
    notices: record.failure ? [{ id: 'staleRules', message }] : [],
  };
}

/** `failures` says, by archive address, why a download failed. */
export function chooseRules(
  game: Game,
  input: SetupInput,
  settings: Settings,
  failures?: ReadonlyMap<string, string>,
): RulesSource {
  if (input.overrides?.rules) return localRules(input.overrides.rules, '--rules');
  const version = settings.text('rules_version', 'auto, latest, stable or manual', /^(auto|latest|stable|manual)$/);
  const folder = version === 'latest' || version === 'stable' ? undefined : settings.path('rules_folder');
  if (folder) return localRules(folder, 'The setting cwtools.rules_folder');
  if (version === 'manual') {
    const message = `The setting cwtools.rules_version is "manual", but cwtools.rules_folder is empty. ${WITHOUT_RULES}`;
    return { notices: [{ id: 'noRules', message }] };
  }

  const trusted = input.trusted !== false;
  const chosen = trusted
    ? settings.read('rules_repository', 'owner/name or an https address', isRepository)
    : undefined;
  const repository = chosen ?? game.rules?.repository;
  if (!repository) return { notices: [] };
  const revision =
    (trusted ? settings.text('rules_revision', 'a branch, tag or commit', REVISION) : undefined) ??
    (chosen ? 'HEAD' : game.rules!.branch);
  const remote = remoteRules(repository, revision, input.storage ?? defaultStorage(), version === 'stable');
  return downloadedRules(remote, failures?.get(remote.archiveUrl));
}
