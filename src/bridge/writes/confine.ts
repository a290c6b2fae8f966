/** Which files a write may touch. */
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { extname, join, relative, sep } from 'node:path';
import type { Host } from '../host';
import { displayPath, forwardSlashes, modRoot, pathInMod, readFailure } from '../calls/paths';
import { notReady, projectStatus } from '../calls/project';
import { realPath, within } from '../real-paths';
import { type ToolContext, ToolError } from '../calls/tool';
import { unlessMissing } from '../file-errors';

const extensions = (names: string): string[] => names.split(' ').map((name) => `.${name}`);

export const SCRIPT_EXTENSIONS = extensions('txt gui gfx sfx asset map mod');
export const TEXT_EXTENSIONS = [...SCRIPT_EXTENSIONS, ...extensions('yml csv lua shader fxh settings font fnt')];
const IMAGE_EXTENSIONS = extensions('dds tga png jpg jpeg bmp');
export const CONTENT_EXTENSIONS = [
  ...TEXT_EXTENSIONS,
  ...IMAGE_EXTENSIONS,
  ...extensions('ogg wav mp3 flac bank mesh anim xac xsm ttf otf ttc cur ani bk2 webm bin dat heightmap'),
];
/** Beside the mod's folders lie its descriptor and thumbnail, and the settings of every other tool. */
const TOP_LEVEL_EXTENSIONS = [...IMAGE_EXTENSIONS, '.mod'];

const RESERVED_ON_WINDOWS = /^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)/i;
// eslint-disable-next-line no-control-regex
const FORBIDDEN_ON_WINDOWS = /[<>:"|?*\\\x00-\x1f]|[. ]$/;
const MAX_NAME_LENGTH = 200;

/** Mods are played on Windows wherever they are written, so its rules for names hold on every system. */
export function nameFault(name: string): string | undefined {
  if (RESERVED_ON_WINDOWS.test(name)) return `"${name}" is a reserved name on Windows`;
  if (FORBIDDEN_ON_WINDOWS.test(name)) return `Windows does not allow the name "${name}"`;
  return name.length > MAX_NAME_LENGTH ? `a name has more than ${MAX_NAME_LENGTH} characters` : undefined;
}

function contentFault(names: string[]): string | undefined {
  const hidden = names.find(
    (name, depth) => name.startsWith('.') && !(depth < names.length - 1 && name === '.metadata'),
  );
  if (hidden) return `${hidden} belongs to another tool`;
  const allowed = names.length > 1 ? CONTENT_EXTENSIONS : TOP_LEVEL_EXTENSIONS;
  if (allowed.includes(extname(names[names.length - 1]).toLowerCase())) return undefined;
  return `${names.length > 1 ? "the mod's folders hold" : "the mod's top level holds"} only ${allowed.join(' ')} files`;
}

/** Takes the spelling of folders and files that exist, as Windows would, so that no twin in another case is made. */
async function existingSpelling(root: string, file: string): Promise<string> {
  let path = root;
  for (const name of relative(root, file).split(sep)) {
    const folder = path;
    const listing = (): Promise<string[] | undefined> =>
      unlessMissing(() => readdir(folder)).catch((error: unknown) => Promise.reject(readFailure(folder, error)));
    const others = existsSync(join(folder, name)) ? undefined : await listing();
    path = join(folder, others?.find((other) => other.toLowerCase() === name.toLowerCase()) ?? name);
  }
  return path;
}

/** A path of the mod after resolving letter case and links. It need not exist. */
export async function resolveInMod(context: { host: Host }, given: string): Promise<string> {
  const root = modRoot(context);
  let file = pathInMod(context, given);
  // Another spelling may be a link, and a link's target may have another spelling.
  for (let hops = 0; hops < 40; hops++) {
    const respelt = await existingSpelling(root, file);
    if (respelt === file) return file;
    file = pathInMod(context, respelt);
  }
  throw new ToolError('invalid_target', `${given} leads through a loop of links.`);
}

/** A file of the mod's content, which need not exist. It needs no language server. */
export async function contentPath(context: { host: Host }, given: string): Promise<string> {
  const file = await resolveInMod(context, given);
  const names = relative(modRoot(context), file).split(sep);
  const badName = names.map(nameFault).find(Boolean);
  if (badName) throw new ToolError('invalid_target', `${given} cannot be written: ${badName}.`);
  const inStorage = within(realPath(context.host.storage), realPath(file)) !== undefined;
  const fault = inStorage ? 'it lies in the storage of CWTools Bridge' : contentFault(names);
  if (fault) throw new ToolError('not_mod_content', `${given} is not mod content: ${fault}.`, 'denied');
  return file;
}

/** As {@link contentPath}, and refuses a game, dependency or rule set that lies inside the opened folder. */
export async function writablePath(context: ToolContext, given: string): Promise<string> {
  const file = await contentPath(context, given);
  await logicalPath(context, file);
  return file;
}

/** From the root of the workspace mod that holds the file. */
export async function logicalPath(context: ToolContext, file: string): Promise<string> {
  const status = context.status ?? (await projectStatus(context));
  if (status.phase !== 'ready') throw notReady(status);
  const real = realPath(file);
  const roots = [...status.layers, ...(status.rules ? [{ root: status.rules.folder, origin: 'rules' }] : [])];
  const [owner] = roots
    .flatMap(({ root, origin }) => {
      const path = within(realPath(root), real);
      return path === undefined ? [] : [{ origin, path }];
    })
    .sort((a, b) => a.path.length - b.path.length);
  if (status.detection.kind === 'mod' && owner?.origin === 'workspace') return forwardSlashes(owner.path);
  const remedy = 'The game, dependencies and rules are never written: override the file in your mod.';
  throw new ToolError(
    'not_mod_content',
    `${displayPath(context, file)} is not part of a mod here. ${remedy}`,
    'denied',
  );
}

/** The one file outside the mod's content that a write may touch, for its ignore list. */
export function settingsFile(host: Host): string {
  const file = join(host.folder, '.vscode', 'settings.json');
  if (realPath(file) === join(realPath(host.folder), '.vscode', 'settings.json')) return file;
  throw new ToolError('outside_workspace', '.vscode/settings.json is a link to another place.', 'denied');
}

/** What `initialize_project` writes, by the public clients' names for it. */
export const PACK_FILES = {
  instructions: 'CWTOOLS.md',
  profile: '.cwtools/project/profile.json',
  manifest: '.cwtools/project/knowledge/manifest.json',
  database: '.cwtools/project/knowledge/knowledge.sqlite',
};

function placeInPack(context: { host: Host }, file: string): { root: string; path: string } | undefined {
  const places = [modRoot(context), context.host.folder].flatMap((root) =>
    Object.values(PACK_FILES).map((path) => ({ root, path })),
  );
  return places.find(({ root, path }) => relative(join(root, path), file) === '');
}

export const isPackFile = (context: { host: Host }, file: string): boolean => placeInPack(context, file) !== undefined;

/** A file of the knowledge pack, in the mod or the opened folder, with no link on the way to it. */
export function packFile(context: { host: Host }, file: string): string {
  const place = placeInPack(context, file);
  if (!place)
    throw new ToolError(
      'outside_workspace',
      `The knowledge pack is written only to ${PACK_FILES.database} in the mod.`,
      'denied',
    );
  const { root, path } = place;
  if (relative(realPath(file), join(realPath(root), path)) === '') return join(root, path);
  throw new ToolError('outside_workspace', `${path} is a link to another place.`, 'denied');
}
