import { extname, join, parse } from 'node:path';
import { z } from 'zod';
import { displayPath } from '../../calls/paths';
import { type Change, currentContent, diskContent } from '../../writes/change';
import { CONTENT_EXTENSIONS, nameFault, resolveInMod, TEXT_EXTENSIONS, writablePath } from '../../writes/confine';
import { ddsHeader, dxt5ToDxt3 } from '../../writes/dds';
import { WRITE_LIMITS } from '../../writes/limits';
import { convertWith } from '../../writes/programs';
import { exclusively, outcome, write } from '../../writes/write';
import { type ToolContext, ToolError } from '../../calls/tool';
import { acceptDiagnostics, pathArgument, writeTool } from '../../writes/write-tool';

const overwrite = z.boolean().default(false).describe('Replace a file that is already there');
const outputDir = pathArgument("A folder of the mod; by default the source's").optional();

const isTextFile = (file: string): boolean => TEXT_EXTENSIONS.includes(extname(file).toLowerCase());

interface Placement {
  tool: string;
  summary: string;
  overwrite: boolean;
  acceptDiagnostics?: string[];
}

async function readSource(context: ToolContext, given: string): Promise<{ source: string; bytes: Buffer }> {
  const source = await resolveInMod(context, given);
  const fault = nameFault(parse(source).base);
  if (fault) throw new ToolError('invalid_source_name', `Rename the source first: ${fault}.`);
  const bytes = await diskContent(context.host, source);
  if (!bytes) throw new ToolError('source_not_found', `There is no file ${displayPath(context, source)} in the mod.`);
  return { source, bytes };
}

async function replaceable(context: ToolContext, file: string, mayOverwrite: boolean): Promise<Buffer | null> {
  const { place, bytes } = await currentContent(context.host, file);
  const path = displayPath(context, file);
  if (bytes && !mayOverwrite)
    throw new ToolError('target_exists', `${path} exists. Pass overwrite: true to replace it.`);
  if (place === 'buffer') throw new ToolError('conflict', `${path} has unsaved changes in the editor.`);
  return bytes;
}

function place(
  context: ToolContext,
  file: string,
  after: Buffer,
  placement: Placement,
): Promise<Record<string, unknown>> {
  return exclusively(context, async () => {
    const before = await replaceable(context, file, placement.overwrite);
    const isText = isTextFile(file);
    if (isText && after.length > WRITE_LIMITS.textBytes) {
      throw new ToolError('file_oversized', `A text file over ${WRITE_LIMITS.textBytes >> 20} MB cannot be judged.`);
    }
    const change: Change = { file, place: 'disk', before, after, encoding: isText ? 'utf8' : undefined };
    const { tool, summary, acceptDiagnostics: accept } = placement;
    return outcome(context, await write(context, { tool, summary, changes: [change], accept }));
  });
}

export const deployModAsset = writeTool({
  name: 'deploy_mod_asset',
  access: 'destructive',
  description: "Copies one file from inside the mod's folder, byte for byte, to its place in the mod.",
  input: z.strictObject({
    sourcePath: pathArgument("A file inside the mod's folder"),
    targetRelativePath: pathArgument('The new file, such as gfx/interface/icons/dock.dds'),
    overwrite,
    acceptDiagnostics,
  }),
  async run(input, context) {
    const { source, bytes } = await readSource(context, input.sourcePath);
    // A mod gets published, so a token or a repository's settings must not be copied into it under another name.
    if (!CONTENT_EXTENSIONS.includes(extname(source).toLowerCase())) {
      throw new ToolError('not_mod_content', `${input.sourcePath} is not a kind of file that games read.`, 'denied');
    }
    if (isTextFile(source) && /(^|\/)\.(?!cwtools\/)/.test(displayPath(context, source))) {
      throw new ToolError('not_mod_content', `${input.sourcePath} is text that belongs to another tool.`, 'denied');
    }
    // A folder is named as what it is, before its lack of an extension is.
    await diskContent(context.host, await resolveInMod(context, input.targetRelativePath));
    const file = await writablePath(context, input.targetRelativePath);
    const [from, finalPath] = [source, file].map((path) => displayPath(context, path));
    const written = await place(context, file, bytes, { ...input, tool: 'deploy_mod_asset', summary: `Copy ${from}` });
    return { data: { ...written, message: `Copied ${from} to ${finalPath}.`, finalPath } };
  },
});

async function convert(
  context: ToolContext,
  input: Omit<Placement, 'summary'> & { sourcePath: string; outputDir?: string },
  extension: string,
  run: (bytes: Buffer, sourceExtension: string) => Promise<Buffer>,
): Promise<Record<string, unknown>> {
  const { source, bytes } = await readSource(context, input.sourcePath);
  const { dir, name, ext } = parse(source);
  const folder = input.outputDir === undefined ? dir : await resolveInMod(context, input.outputDir);
  const file = await writablePath(context, join(folder, name + extension));
  await replaceable(context, file, input.overwrite);
  const output = await run(bytes, ext.toLowerCase());
  const [from, outputFile] = [source, file].map((path) => displayPath(context, path));
  const written = await place(context, file, output, { ...input, summary: `Convert ${from}` });
  return { ...written, message: `Converted ${from} to ${outputFile}.`, outputFile };
}

/** Named outright, because ImageMagick would otherwise pick any of its decoders by the file's content. */
const DECODERS: Record<string, string> = { '.png': 'png', '.jpg': 'jpeg', '.jpeg': 'jpeg', '.tga': 'tga' };

export const convertImageToDds = writeTool({
  name: 'convert_image_to_dds',
  access: 'destructive',
  description: 'Turns a PNG, JPG or TGA in the mod into a DDS of the same base name. Needs ImageMagick.',
  input: z.strictObject({
    sourcePath: pathArgument("An image inside the mod's folder"),
    outputDir,
    compression: z.enum(['dxt5', 'dxt1', 'dxt3', 'none']).default('dxt5'),
    generateMipmaps: z.boolean().default(false),
    overwrite,
  }),
  async run(input, context) {
    const { compression, generateMipmaps } = input;
    const warnings: string[] = [];
    const data = await convert(
      context,
      { ...input, tool: 'convert_image_to_dds' },
      '.dds',
      async (bytes, extension) => {
        const decoder = DECODERS[extension];
        if (!decoder) throw new ToolError('invalid_arguments', `${input.sourcePath} is not a PNG, JPG or TGA file.`);
        const made = compression === 'dxt3' ? 'dxt5' : compression;
        const args = [
          ...[`${decoder}:input`, '-auto-orient'],
          // Without an alpha channel it gives DXT1 whatever was asked for.
          ...(made === 'dxt1' ? [] : ['-alpha', 'set']),
          ...['-define', `dds:compression=${made}`],
          ...(generateMipmaps ? [] : ['-define', 'dds:mipmaps=0']),
          'dds:output',
        ];
        const dds = await convertWith(context, 'imageMagick', args, bytes);
        const header = ddsHeader(dds);
        if (header?.compression !== made)
          throw new ToolError('conversion_failed', `ImageMagick did not make a ${made} DDS.`);
        const size = `${header.width} by ${header.height}`;
        if (generateMipmaps && header.levels === 1) warnings.push(`It has no mipmaps: ${size} are not powers of two.`);
        if (made === 'dxt1' && decoder !== 'jpeg')
          warnings.push('It is opaque: dxt5 keeps transparency, dxt1 does not.');
        if (made !== 'none' && (header.width % 4 || header.height % 4)) {
          warnings.push(`Games may not load a compressed image of ${size}. Use multiples of 4, or compression "none".`);
        }
        return compression === 'dxt3' ? dxt5ToDxt3(dds) : dds;
      },
    );
    return { data, warnings };
  },
});

/** Plain containers only: a playlist would make ffmpeg read other files and addresses. */
const AUDIO_FORMATS = 'wav,mp3,ogg,flac,aiff,aac,mov,asf,matroska';
const CODECS = { ogg: ['-c:a', 'libvorbis', '-q:a', '4'], wav: ['-c:a', 'pcm_s16le'] };
const SAMPLE_RATES = [8000, 11025, 16000, 22050, 32000, 44100, 48000, 96000];

export const convertAudio = writeTool({
  name: 'convert_audio',
  access: 'destructive',
  description: 'Turns audio in the mod into Ogg Vorbis or 16-bit PCM WAV of the same base name. Needs ffmpeg.',
  input: z.strictObject({
    sourcePath: pathArgument("A WAV, MP3, Ogg, FLAC, AIFF, AAC, M4A, WMA or WebM file inside the mod's folder"),
    outputDir,
    targetFormat: z.enum(['ogg', 'wav']),
    sampleRate: z
      .number()
      .refine((rate) => SAMPLE_RATES.includes(rate), `Expected one of ${SAMPLE_RATES.join(', ')}`)
      .optional()
      .describe(`${SAMPLE_RATES.join(', ')}. By default 44100 for WAV, and the source's for Ogg`),
    channels: z.number().min(1).max(8).multipleOf(1).optional(),
    overwrite,
  }),
  async run(input, context) {
    const { targetFormat, channels, sampleRate = targetFormat === 'wav' ? 44100 : undefined } = input;
    const args = [
      ...['-nostdin', '-loglevel', 'error', '-protocol_whitelist', 'file', '-format_whitelist', AUDIO_FORMATS],
      // Cover art would become a video stream, and tags a chunk that old games trip over.
      ...['-i', 'input', '-map', '0:a:0', '-map_metadata', '-1', '-fflags', '+bitexact'],
      ...CODECS[targetFormat],
      ...(sampleRate ? ['-ar', String(sampleRate)] : []),
      ...(channels ? ['-ac', String(channels)] : []),
      ...['-fs', String(WRITE_LIMITS.assetBytes), '-f', targetFormat, 'output'],
    ];
    const run = (bytes: Buffer): Promise<Buffer> => convertWith(context, 'ffmpeg', args, bytes);
    return { data: await convert(context, { ...input, tool: 'convert_audio' }, `.${targetFormat}`, run) };
  },
});
