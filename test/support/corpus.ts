import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

/** Third-party mods, rules and conformance cases. They are not in the repository; their tests skip without them. */
export const SHARED = resolve(process.env.CWTOOLS_TEST_DATA ?? '../shared');
export const hasCorpus = existsSync(join(SHARED, 'corpus/unpack'));

/** The unpacked folder of a corpus archive. Copy it before changing it. */
export function corpus(name: string) {
  const destination = join(tmpdir(), 'corpus');
  execFileSync('bash', [join(SHARED, 'corpus/unpack'), destination, name]);
  return join(destination, name);
}
