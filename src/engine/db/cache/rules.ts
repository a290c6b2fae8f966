/** A digest of the rules, as a section of a cache file. */
import { NO_INTS } from '../../base/int-list';
import type { Names } from '../../base/names';
import type { RuleDigest } from '../../schema/digest';
import type { LogEntry } from '../../schema/logs';
import type { RuleOrigin } from '../../schema/options';
import { type SyntaxProblem, Tree } from '../../syntax/tree';
import { Concatenation, type ToWrite } from './store';

type Entries<Table> = Table extends Map<infer Key, infer Value> ? [Key, Value][] : never;

export interface PackedRules extends Omit<RuleDigest, 'files' | 'documentation'> {
  files: { origin: RuleOrigin; path: string; problems: readonly SyntaxProblem[]; bytes: number; nodes: number }[];
  /** Those of all files, end to end. */
  bytes: Uint8Array;
  nodes: Int32Array;
  trigger: [string, LogEntry][];
  effect: [string, LogEntry][];
  onActions: Entries<RuleDigest['documentation']['onActions']>;
  savedScopes: string[];
}

export function packRules({ files, documentation, ...rest }: RuleDigest): ToWrite<PackedRules> {
  const { trigger, effect, onActions, savedScopes } = documentation;
  return {
    ...rest,
    files: files.map(({ origin, path, bytes, tree: { nodes, problems } }) => ({
      origin,
      path,
      problems,
      bytes: bytes.length,
      nodes: nodes.length,
    })),
    bytes: new Concatenation<Uint8Array>([new Uint8Array(), ...files.map(({ bytes }) => bytes)]),
    nodes: new Concatenation([NO_INTS, ...files.map(({ tree }) => tree.nodes)]),
    trigger: [...trigger],
    effect: [...effect],
    onActions: [...onActions],
    savedScopes,
  };
}

export function unpackRules(packed: PackedRules, names: Names): RuleDigest {
  const { files, bytes, nodes, trigger, effect, onActions, savedScopes, ...rest } = packed;
  const allBytes = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  let [bytesEnd, nodesEnd] = [0, 0];
  return {
    ...rest,
    files: files.map((file) => ({
      origin: file.origin,
      path: file.path,
      bytes: allBytes.subarray(bytesEnd, (bytesEnd += file.bytes)),
      tree: new Tree(nodes.subarray(nodesEnd, (nodesEnd += file.nodes)), names, file.problems),
    })),
    documentation: { trigger: new Map(trigger), effect: new Map(effect), onActions: new Map(onActions), savedScopes },
  };
}
