import type { Checker } from '../../engine/api';

const FRAME_MS = 80;
const WIDTH = 24;
const CLEAR_LINE = '\r\x1b[K';

/** Shows a passing line on a terminal, and nothing anywhere else. Empty text clears it. */
export function showActivity(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE + text);
}

export function loadWithProgress(engine: Checker): void {
  while (process.stderr.isTTY && !engine.work(FRAME_MS) && engine.loading) {
    const { step = 'checking', done = 0, total = 0 } = engine.loading ?? {};
    const filled = '#'.repeat(total > 0 ? Math.round((WIDTH * done) / total) : 0);
    showActivity(`[${filled.padEnd(WIDTH, '-')}] ${step} ${total > 0 ? `${done}/${total}` : ''}`);
  }
  showActivity('');
}
