import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from './window';

/** The text of every log of this profile whose file name has this in it. */
function logText(name: string) {
  const folder = join(run.userData, 'logs');
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.log') && file.includes(name))
    .map((file) => readFileSync(join(folder, file), 'utf8'))
    .join('');
}

/** The ids of the servers that the extension has started, oldest first. */
export function startedServers() {
  return [...logText('CWTools Bridge').matchAll(/Started the language server, process (\d+)/g)].map(([, id]) => +id);
}

export function isRunning(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
