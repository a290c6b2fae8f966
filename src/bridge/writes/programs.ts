/** Running ImageMagick and ffmpeg. They see a private folder and names of ours, never a path that a caller chose. */
import { execFile } from 'node:child_process';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { type ToolContext, ToolError } from '../calls/tool';
import { WRITE_LIMITS } from './limits';
import { errorCode, unlessMissing } from '../file-errors';

export type Program = 'imageMagick' | 'ffmpeg';

const INSTALL: Record<Program, Record<string, string>> = {
  imageMagick: {
    win32: 'winget install ImageMagick.ImageMagick',
    darwin: 'brew install imagemagick',
    linux: 'sudo apt install imagemagick',
  },
  ffmpeg: { win32: 'winget install Gyan.FFmpeg', darwin: 'brew install ffmpeg-full', linux: 'sudo apt install ffmpeg' },
};
const TITLES: Record<Program, string> = { imageMagick: 'ImageMagick', ffmpeg: 'ffmpeg' };

/** Homebrew's plain ffmpeg cannot write Vorbis, and it keeps the full one off the PATH. */
const HOMEBREW_FFMPEG = ['/opt/homebrew', '/usr/local'].map((prefix) => `${prefix}/opt/ffmpeg-full/bin/ffmpeg`);

/** ImageMagick 6 is called `convert`, which on Windows is the system's disk converter. */
export function programNames(program: Program, platform: string = process.platform): string[] {
  if (program === 'ffmpeg') return [...(platform === 'darwin' ? HOMEBREW_FFMPEG : []), 'ffmpeg'];
  return platform === 'win32' ? ['magick'] : ['magick', 'convert'];
}

/** Runs a program that turns the file `input` into the file `output`, and returns the latter. */
export async function convertWith(
  context: ToolContext,
  program: Program,
  args: string[],
  input: Buffer,
): Promise<Buffer> {
  const folder = await mkdtemp(join(tmpdir(), 'cwtools-media-'));
  try {
    await writeFile(join(folder, 'input'), input);
    await run(context, program, args, folder);
    const output = await unlessMissing(() => readFile(join(folder, 'output')));
    if (!output?.length) throw new ToolError('output_missing', `${TITLES[program]} ended without making a file.`);
    if (output.length < WRITE_LIMITS.assetBytes) return output;
    throw new ToolError('file_oversized', `The result is larger than ${WRITE_LIMITS.assetBytes >> 20} MB.`);
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 5 }).catch(() => {});
  }
}

async function run({ host, signal }: ToolContext, program: Program, args: string[], cwd: string): Promise<void> {
  const title = TITLES[program];
  const chosen = host.settings().programs?.[program]?.trim();
  const options = { cwd, signal, timeout: WRITE_LIMITS.programMs, killSignal: 'SIGKILL', windowsHide: true } as const;
  for (const name of chosen ? [chosen] : programNames(program)) {
    try {
      await promisify(execFile)(name, args, options);
      return;
    } catch (error) {
      signal.throwIfAborted();
      // EINVAL is Windows refusing a batch file, which would need a shell.
      if (['ENOENT', 'EACCES', 'EINVAL'].includes(errorCode(error))) continue;
      const { killed, stderr, message } = error as Error & { killed?: boolean; stderr?: string };
      if (stderr?.includes('Unknown encoder'))
        throw unavailable(program, 'was built without the encoder for this format');
      const cause = killed
        ? `was stopped after ${WRITE_LIMITS.programMs / 1000} s`
        : `failed: ${(stderr || message).trim().slice(-500)}`;
      throw new ToolError('conversion_failed', `${title} ${cause}`);
    }
  }
  throw unavailable(program, chosen ? `cannot be run at ${chosen}` : 'was not found');
}

function unavailable(program: Program, problem: string): ToolError {
  const install = INSTALL[program][process.platform] ?? INSTALL[program].linux;
  const message =
    `${TITLES[program]} ${problem}. Install it, for example with "${install}", ` +
    `and restart the editor; or set cwtools.media.${program}Path in the user settings.`;
  return new ToolError('external_tool_unavailable', message, 'unavailable');
}
