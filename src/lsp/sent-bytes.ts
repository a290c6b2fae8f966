import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { SentBytes } from './contract';
import { spliced } from './contract/splices';

/** A write asks about the same file twice, for its plan and for its verdict. */
let last: { sha256: string; bytes: WeakRef<Buffer> } | undefined;

/** Undefined when they build on something that the disk does not hold. */
export function receive(file: string, sent: SentBytes): Buffer | undefined {
  if ('base64' in sent) return Buffer.from(sent.base64, 'base64');
  const base = (last?.sha256 === sent.sha256 && last.bytes.deref()) || read(file, sent.sha256);
  return base && sent.rounds.reduce(spliced, base);
}

function read(file: string, sha256: string): Buffer | undefined {
  try {
    const bytes = readFileSync(file);
    if (createHash('sha256').update(bytes).digest('hex') !== sha256) return undefined;
    last = { sha256, bytes: new WeakRef(bytes) };
    return bytes;
  } catch {
    return undefined;
  }
}
