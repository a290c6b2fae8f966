/** What a rule set may say about the game's own use of shaders, in `shader/*.json` beside its rules. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isLinkToOtherKind } from '../setup/reach';
import type { ProjectPlan } from '../base/types';
import { normalisePath } from '../vfs/path-keys';

/** The Effects that one kind of sprite needs in one file. */
export interface Contract {
  gameVersion: string;
  renderer: string;
  file: string;
  effects: string[];
  requiredInputs: string[];
  evidence: string;
}

export interface Knowledge {
  /** That of the entries which apply. */
  gameVersion?: string;
  contracts: Contract[];
  /** The rename policy of each Effect that the game names itself, by name in lower case. */
  catalogue: Map<string, string>;
  audit?: { reviewStatus: string; gameVersion: string };
}

type Entry = Record<string, unknown>;

const texts = (value: unknown): string[] => (Array.isArray(value) ? value.map(String) : []);

/** `version` is what the mod supports, such as `v4.4.*`. Entries for another are left out. */
export function readKnowledge({ rulesFolder, game }: ProjectPlan, version: string | undefined): Knowledge {
  const applies = (entry: Entry | undefined): entry is Entry =>
    entry?.game === game && supports(version, String(entry.game_version));
  const list = (name: string, key: string): Entry[] => {
    const entries = readJson(rulesFolder, name)?.[key];
    return Array.isArray(entries) ? entries.filter(applies) : [];
  };
  const contracts = list('renderer-contracts', 'contracts');
  const entries = list('abi-catalog', 'entries').filter((entry) => entry.entry_kind === 'effect');
  const audit = readJson(rulesFolder, 'abi-audit');
  return {
    gameVersion: (contracts[0] ?? entries[0])?.game_version as string | undefined,
    contracts: contracts.map((entry) => ({
      gameVersion: String(entry.game_version),
      renderer: String(entry.renderer_subtype),
      file: normalisePath(String(entry.shader_file)),
      effects: texts(entry.effects),
      requiredInputs: texts(entry.required_inputs),
      evidence: String(entry.evidence),
    })),
    catalogue: new Map(entries.map((entry) => [String(entry.name).toLowerCase(), String(entry.rename_policy)])),
    audit: applies(audit)
      ? { reviewStatus: String(audit.review_status), gameVersion: String(audit.game_version) }
      : undefined,
  };
}

function supports(wanted: string | undefined, version: string): boolean {
  const parts = version.split('.');
  const wantedParts = wanted?.replace(/^v/i, '').split('.') ?? [];
  return wantedParts.every((part, i) => part === '*' || i >= parts.length || part === parts[i]);
}

function readJson(rulesFolder: string | undefined, name: string): Entry | undefined {
  if (rulesFolder === undefined) return undefined;
  const file = ['shader', 'config/shader']
    .map((folder) => join(rulesFolder, folder, `${name}.json`))
    .find((path) => existsSync(path) && !isLinkToOtherKind(path));
  try {
    return file && JSON.parse(new TextDecoder().decode(readFileSync(file)));
  } catch (error) {
    throw new Error(`The rules' ${file} cannot be read: ${(error as Error).message}`, { cause: error });
  }
}
