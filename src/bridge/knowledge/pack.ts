/** Writing the knowledge pack, by the same journalled path as every other write. */
import { join } from 'node:path';
import { modRoot } from '../calls/paths';
import { type ToolContext, ToolError } from '../calls/tool';
import { type Change, currentContent } from '../writes/change';
import { requireWritesOn } from '../writes/commit';
import { PACK_FILES, packFile } from '../writes/confine';
import { exclusively, write, type Written } from '../writes/write';
import { buildDatabase, type Pack } from './database';
import { KNOWLEDGE_SCHEMA, liveProfile, manifestOf } from './profile';

const INSTRUCTIONS =
  '# Instructions for agents\n\nWrite here what agents should know about this mod: naming, style, and what to leave alone.\n';

const json = (value: unknown): Buffer => Buffer.from(`${JSON.stringify(value, null, 2)}\n`);

async function prepare(
  context: ToolContext,
  domains: string[],
): Promise<{ pack: Pack; manifest: Record<string, unknown>; profile: object }> {
  requireWritesOn(context);
  if (context.host.detect().kind !== 'mod')
    throw new ToolError(
      'not_mod_content',
      'The knowledge pack is written only into a mod. Nothing needs it: the project tools answer from the live model.',
      'denied',
    );
  const profile = await liveProfile(context);
  const pack = await buildDatabase(context, domains, profile.game.id);
  const manifest = {
    ...manifestOf(context, profile),
    status: pack.isConsistent ? 'ready' : 'partial',
    staleReasons: pack.isConsistent ? [] : ['The mod changed during the export.'],
    generationMode: 'full',
    completeExport: domains.length === 0,
    domains: pack.domains,
    counts: pack.counts,
    database: { path: PACK_FILES.database, format: 'sqlite', schemaVersion: KNOWLEDGE_SCHEMA },
  };
  return { pack, manifest, profile };
}

/** `keep` names the files that are written only when they are missing. */
function put(context: ToolContext, tool: string, files: Record<string, Buffer>, keep: string[] = []): Promise<Written> {
  return exclusively(context, async () => {
    const changes: Change[] = [];
    for (const [file, after] of Object.entries(files)) {
      const { place, bytes: before } = await currentContent(context.host, packFile(context, file));
      if (before && keep.includes(file)) continue;
      if (place === 'buffer') throw new ToolError('conflict', `${file} has unsaved changes. Save or close it first.`);
      changes.push({ file, place, before, after, encoding: file.endsWith('.sqlite') ? undefined : 'utf8' });
    }
    return write(context, { tool, summary: 'Wrote the knowledge pack', changes, unjudged: true });
  });
}

/** The native client writes the other files itself. */
export async function exportDatabase(context: ToolContext, file: string, domains: string[]): Promise<object> {
  const { pack, manifest } = await prepare(context, domains);
  await put(context, 'exportProjectKnowledge', { [file]: pack.bytes });
  return { ...manifest, generatedAtUnixMs: Date.now() };
}

export async function writePack(context: ToolContext, domains: string[]): Promise<{ written: Written; data: object }> {
  const paths = Object.values(PACK_FILES).map((path) => packFile(context, join(modRoot(context), path)));
  const [instructionsPath, profilePath, manifestPath, databasePath] = paths;
  const { pack, manifest, profile } = await prepare(context, domains);
  const files = {
    [instructionsPath]: Buffer.from(INSTRUCTIONS),
    [profilePath]: json(profile),
    [databasePath]: pack.bytes,
    [manifestPath]: json(manifest),
  };
  const written = await put(context, 'initialize_project', files, [instructionsPath]);
  const instructionsCreated = written.changes.some(({ file }) => file === instructionsPath);
  return {
    written,
    data: { profilePath, instructionsPath, instructionsCreated, databasePath, manifestPath, manifest },
  };
}
