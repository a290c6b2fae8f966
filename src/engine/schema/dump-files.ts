/** Chooses between the dumps that come with the rules and the user's own, and reads them. */
import { basename } from 'node:path';
import type { DumpFile } from '../base/types';
import { readRulesInput } from '../vfs/reader';
import { stampOf } from '../vfs/stamp';
import type { RuleSet } from './rule-set';

/**
 * Call it once those of the rules are known. Of two dumps of unknown age the larger is the newer, since patches add far
 * more than they remove.
 */
export function preferOwnDumps({ logFiles }: RuleSet, own: readonly DumpFile[]): void {
  const sizeOf = (file: DumpFile | undefined): number => (file && stampOf(file.path)?.size) ?? 0;
  for (const file of own) {
    const name = basename(file.path).toLowerCase();
    if (file.isCurrent || sizeOf(file) > sizeOf(logFiles.get(name))) logFiles.set(name, file);
  }
}

/** Takes a base name in lower case. */
export function readLog(rules: RuleSet, name: string): Buffer | undefined {
  const file = rules.logFiles.get(name);
  return file && rules.attempt(file.path, readRulesInput);
}
