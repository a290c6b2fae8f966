import { open, rename, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { isHeldOpen, withRetries } from '../file-errors';
import { WRITE_LIMITS } from './limits';

export interface AuditEvent {
  event: 'written' | 'rolled_back';
  /** Of the write in the undo journal, when it is there. */
  id?: string;
  client: string;
  tool: string;
  /** Relative to the mod. */
  files: string[];
  summary?: string;
  /** Codes of the errors that the write added and the caller accepted. */
  accepted?: string[];
  undoes?: string;
}

export const auditFile = (store: string): string => join(store, 'audit.jsonl');

/** Appends one line of JSON. A full log becomes `audit.1.jsonl`, in place of the one before. */
export async function audit(store: string, event: AuditEvent): Promise<void> {
  const file = auditFile(store);
  const full = ((await stat(file).catch(() => undefined))?.size ?? 0) > WRITE_LIMITS.auditBytes;
  // A viewer may hold either log for hours, so that waits for a later write.
  if (full)
    await rename(file, join(store, 'audit.1.jsonl')).catch((error) => isHeldOpen(error) || Promise.reject(error));
  const log = await withRetries(() => open(file, 'a+', 0o600));
  try {
    const { size } = await log.stat();
    const lastLineIsCut = size > 0 && (await log.read(Buffer.alloc(1), 0, 1, size - 1)).buffer[0] !== 0x0a;
    const line = JSON.stringify({ version: 1, time: new Date().toISOString(), ...event });
    await log.appendFile(`${lastLineIsCut ? '\n' : ''}${line}\n`);
  } finally {
    await log.close();
  }
}
