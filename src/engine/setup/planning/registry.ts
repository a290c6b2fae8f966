import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/**
 * A key of the Windows registry as the text of a `.reg` file; empty when it cannot be had. `reg query` would be simpler,
 * but it prints in the console's code page, which loses letters.
 */
export function exportRegistryKey(key: string): string {
  const program = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'reg.exe');
  try {
    const folder = mkdtempSync(join(tmpdir(), 'cwtools-'));
    try {
      const file = join(folder, 'key.reg');
      execFileSync(program, ['export', key, file, '/y'], { stdio: 'ignore', windowsHide: true, timeout: 5000 });
      return readFileSync(file, 'utf16le');
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  } catch {
    return '';
  }
}

/** The first string of that name in an exported key. */
export function registryValue(exported: string, name: string): string | undefined {
  return new RegExp(`^"${name}"="(.+)"\\r?$`, 'im').exec(exported)?.[1].replace(/\\(.)/g, '$1');
}
