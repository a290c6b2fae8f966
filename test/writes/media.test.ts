import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { ddsHeader } from '../../src/bridge/writes/dds';
import { WRITE_LIMITS } from '../../src/bridge/writes/limits';
import { convertWith, programNames } from '../../src/bridge/writes/programs';
import { agent } from './agent';
import { snapshot } from './snapshot';

const isInstalled = (name: string) => spawnSync(name, ['-version']).status === 0;
const magick = programNames('imageMagick').find(isInstalled);

describe.skipIf(!magick)('convert_image_to_dds', () => {
  const image = (format: string, ...args: string[]) => execFileSync(magick, [...args, `${format}:-`]);
  const alphaOf = (file: Buffer, format: string) =>
    execFileSync(magick, [`${format}:-`, '-alpha', 'extract', '-depth', '8', 'gray:-'], { input: file });

  it('gives each compression that is asked for, with its alpha', async () => {
    const png = image('png32', '-size', '16x16', 'gradient:red-none');
    const { done, mod } = await agent({
      'art/fade.png': png,
      'art/solid.jpg': image('jpeg', '-size', '16x8', 'xc:blue'),
    });
    for (const compression of ['dxt1', 'dxt3', 'dxt5', 'none']) {
      const outputDir = `gfx/${compression}`;
      await done('convert_image_to_dds', {
        sourcePath: 'art/solid.jpg',
        outputDir,
        compression,
        generateMipmaps: true,
      });
      expect(ddsHeader(readFileSync(join(mod, outputDir, 'solid.dds')))).toEqual({
        width: 16,
        height: 8,
        levels: 5,
        compression,
      });

      const { outputFile } = await done('convert_image_to_dds', { sourcePath: 'art/fade.png', outputDir, compression });
      const dds = readFileSync(join(mod, outputFile));
      expect(ddsHeader(dds)).toEqual({ width: 16, height: 16, levels: 1, compression });
      if (compression === 'dxt1') continue;
      const wanted = alphaOf(png, 'png');
      expect(Math.max(...alphaOf(dds, 'dds').map((alpha, pixel) => Math.abs(alpha - wanted[pixel])))).toBeLessThan(20);
    }
  });

  it('takes any name as a name, overwrites only when asked, and is undone', async () => {
    const name = '-resize 50% @a[0] %d $(x)';
    const { done, refused, tool, mod } = await agent({
      [`gfx/${name}.TGA`]: image('tga', '-size', '6x6', 'xc:red'),
      'gfx/fake.png': '<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"/>',
      'gfx/a.svg': '',
    });
    const before = snapshot(mod);
    const args = { sourcePath: `gfx/${name}.TGA` };
    const answer = await tool('convert_image_to_dds', args);
    expect(answer.data.outputFile).toBe(`gfx/${name}.dds`);
    expect(answer.warnings.join()).toContain('multiples of 4');
    await refused('target_exists', 'convert_image_to_dds', args);
    await done('convert_image_to_dds', { ...args, compression: 'none', overwrite: true });
    await refused('conversion_failed', 'convert_image_to_dds', { sourcePath: 'gfx/fake.png' });
    await refused('invalid_arguments', 'convert_image_to_dds', { sourcePath: 'gfx/a.svg' });
    await refused('outside_workspace', 'convert_image_to_dds', { ...args, outputDir: '..' });
    await done('undo_last_write');
    await done('undo_last_write');
    expect(snapshot(mod)).toEqual(before);
  });
});

describe.skipIf(!isInstalled('ffmpeg'))('convert_audio', () => {
  it('makes Vorbis and 16-bit WAV, and reads no playlist', async () => {
    const flac = execFileSync('ffmpeg', ['-v', 'error', '-f', 'lavfi', '-i', 'sine=d=0.2:r=22050', '-f', 'flac', '-']);
    const { done, refused, mod } = await agent({
      'sound/-i horn.flac': flac,
      'sound/list.mp3': 'ffconcat version 1.0\nfile input\n',
    });
    async function converted(args) {
      const { outputFile } = await done('convert_audio', { sourcePath: 'sound/-i horn.flac', ...args });
      const show = ['-v', 'error', '-show_entries', 'stream=codec_name,sample_rate,channels', '-of', 'csv=p=0'];
      return `${outputFile} ${execFileSync('ffprobe', [...show, join(mod, outputFile)])}`.trim();
    }
    expect(await converted({ targetFormat: 'wav' })).toBe('sound/-i horn.wav pcm_s16le,44100,1');
    expect(await converted({ targetFormat: 'ogg' })).toBe('sound/-i horn.ogg vorbis,22050,1');
    expect(await converted({ targetFormat: 'ogg', outputDir: 'music', sampleRate: 48000, channels: 2 })).toBe(
      'music/-i horn.ogg vorbis,48000,2',
    );
    await refused('target_exists', 'convert_audio', { sourcePath: 'sound/-i horn.wav', targetFormat: 'wav' });
    const playlist = await refused('conversion_failed', 'convert_audio', {
      sourcePath: 'sound/list.mp3',
      targetFormat: 'ogg',
    });
    expect(playlist.error.message).toContain('whitelist');
  });
});

describe('a media program', () => {
  const run = (ffmpeg: string, args: string[], signal = new AbortController().signal) =>
    convertWith(
      { host: { settings: () => ({ programs: { ffmpeg } }) }, signal } as never,
      'ffmpeg',
      args,
      Buffer.alloc(0),
    );
  const FOR_EVER = ['-e', 'setInterval(() => {}, 1000)'];

  it('that is missing comes with how to install it', async () => {
    await expect(run(join(import.meta.dirname, 'none'), [])).rejects.toMatchObject({
      code: 'external_tool_unavailable',
      message: expect.stringMatching(/install.*cwtools\.media\.ffmpegPath/),
    });
  });

  it('is stopped on cancellation and at the time limit, and must make a file', async () => {
    await expect(run(process.execPath, ['-e', ''])).rejects.toMatchObject({ code: 'output_missing' });
    await expect(run(process.execPath, FOR_EVER, AbortSignal.timeout(50))).rejects.toMatchObject({
      name: 'TimeoutError',
    });
    const { programMs } = WRITE_LIMITS;
    onTestFinished(() => void (WRITE_LIMITS.programMs = programMs));
    WRITE_LIMITS.programMs = 50;
    await expect(run(process.execPath, FOR_EVER)).rejects.toThrow(/was stopped after/);
  });

  it('is first looked for where Homebrew keeps the ffmpeg that writes Vorbis', () =>
    expect(programNames('ffmpeg', 'darwin')[0]).toBe('/opt/homebrew/opt/ffmpeg-full/bin/ffmpeg'));

  it.skipIf(!isInstalled('ffmpeg'))('that lacks an encoder says what to install', async () => {
    const context = { host: { settings: () => ({}) }, signal: new AbortController().signal } as never;
    const args = '-f u8 -i input -c:a absent -f ogg output'.split(' ');
    await expect(convertWith(context, 'ffmpeg', args, Buffer.alloc(800))).rejects.toThrow(
      /without the encoder.*install/,
    );
  });

  it('is never called convert on Windows', () => expect(programNames('imageMagick', 'win32')).toEqual(['magick']));
});
