import { join } from 'node:path';
import { readRecord, RECORD_FILE, remoteRules, type RemoteRules } from '../downloads/store';
import { isRuleFile, otherGameOfRules } from '../detection/rule-sets';
import { Folder, stampOf, statOf } from '../detection/folder';
import type { GameCatalogue } from '../catalogue';
import type { Game } from '../game';
import { isLink } from '../reach';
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

/** Linked folders are left out, as they are when the rules are loaded. */
const withSubfolders = (folder: Folder, depth = MAX_RULES_DEPTH): Folder[] => [
  folder,
  ...(depth === 0
    ? []
    : folder.folders.flatMap((child) => (isLink(child.path) ? [] : withSubfolders(child, depth - 1)))),
];

const ruleFiles = ({ files, path }: Folder): string[] => files.filter(isRulesInput).map((name) => join(path, name));

/** The whole checkout, when `path` is its `config` folder. */
function checkoutOf(path: string): Folder {
  const given = new Folder(path);
  const inCheckout = given.name.toLowerCase() === 'config' && DUMP_FOLDERS.some((name) => given.parent?.folder(name));
  return (inCheckout && given.parent) || given;
}

function localRules(path: string, source: string): RulesSource {
  const folder = checkoutOf(path);
  const folders = withSubfolders(folder);
  const files = folders.flatMap(ruleFiles);
  const inputs = [...folders.map(({ path }) => path), ...files];
  if (!files.some(isRuleFile)) {
    const message = `${source} points at ${path}, which holds no .cwt file. ${WITHOUT_RULES}`;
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

/** `instead` when `source` has the rules of another game. One setting serves all games, so that is easily done. */
function unlessForOtherGame(
  source: RulesSource,
  named: string,
  game: Game,
  games: GameCatalogue,
  instead?: () => RulesSource,
): RulesSource {
  const files = source.rules ? withSubfolders(new Folder(source.rules.folder)).flatMap(ruleFiles) : [];
  const other = otherGameOfRules(files, game, games);
  if (!other) return source;
  const message = `${named} names the rules of ${other.title}, which are not used for this ${game.title} mod.`;
  if (!instead) return { inputs: source.inputs, notices: [{ id: 'noRules', message: `${message} ${WITHOUT_RULES}` }] };
  const usual = instead();
  const inputs = [...(source.inputs ?? []), ...(usual.inputs ?? [])];
  return { ...usual, inputs, notices: [{ id: 'otherRules', message }, ...usual.notices] };
}

/** `failures` says, by archive address, why a download failed. */
export function chooseRules(
  game: Game,
  input: SetupInput,
  settings: Settings,
  failures?: ReadonlyMap<string, string>,
): RulesSource {
  const local = (path: string, named: string, instead?: () => RulesSource): RulesSource =>
    unlessForOtherGame(localRules(path, named), named, game, settings.games, instead);
  if (input.overrides?.rules) return local(input.overrides.rules, '--rules');
  const version = settings.text('rules_version', 'auto, latest, stable or manual', /^(auto|latest|stable|manual)$/);
  const download = (): RulesSource => chooseDownload(game, input, settings, version === 'stable', failures);
  const folder = version === 'latest' || version === 'stable' ? undefined : settings.rulesFolder;
  if (folder) return local(folder, 'The setting cwtools.rules_folder', version === 'manual' ? undefined : download);
  if (version !== 'manual') return download();
  const message = `The setting cwtools.rules_version is "manual", but cwtools.rules_folder gives no rules. ${WITHOUT_RULES}`;
  return { notices: [{ id: 'noRules', message }] };
}

function chooseDownload(
  game: Game,
  input: SetupInput,
  settings: Settings,
  pinned: boolean,
  failures?: ReadonlyMap<string, string>,
): RulesSource {
  const remoteAt = (repository: string, revision: string): RemoteRules =>
    remoteRules(repository, revision, input.storage ?? defaultStorage(), pinned);
  const from = (remote: RemoteRules): RulesSource => downloadedRules(remote, failures?.get(remote.archiveUrl));
  const usual = (revision?: string): RulesSource =>
    game.rules ? from(remoteAt(game.rules.repository, revision ?? game.rules.branch)) : { notices: [] };
  if (input.trusted === false) return usual();

  const key = 'rules_repository';
  const repository = settings.read(key, 'owner/name or an https address', isRepository);
  const revision = settings.text('rules_revision', 'a branch, tag or commit', REVISION);
  if (!repository) return usual(revision);
  const remote = remoteAt(repository, revision ?? 'HEAD');
  if (settings.isModsOwn(key) && !settings.reach.permitsDownload(remote.archiveUrl)) {
    settings.refuse(key, new URL(remote.archiveUrl).origin, 'a mod may not choose the host of a download');
    return usual();
  }
  return unlessForOtherGame(from(remote), `The setting cwtools.${key}`, game, settings.games, usual);
}
