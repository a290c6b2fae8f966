/** How-to documents that the mod's team or the user keeps as `<name>/SKILL.md`. */
import { readdir, readFile, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { modRoot, pathInMod } from '../calls/paths';
import type { ToolContext } from '../calls/tool';
import type { Resource } from './resource';

export const SKILL_PREFIX = 'cwtools://skills/';
const MAX_BYTES = 1024 * 1024;

type Skill = Resource & { source: 'workspace' | 'user' };

async function descriptionOf(text: string): Promise<string> {
  const header = /^\uFEFF?---\r?\n(.*?)\r?\n---/s.exec(text)?.[1] ?? '';
  const { parseDocument } = await import('yaml');
  return String(parseDocument(header).get('description') ?? '')
    .trim()
    .slice(0, 1024);
}

export async function skillResources(context: ToolContext): Promise<Skill[]> {
  const root = modRoot(context);
  const places = [
    ['workspace', join(root, '.agents', 'skills')],
    ['workspace', join(root, '.cwtools', 'skills')],
    ['user', join(homedir(), '.cwtools', 'skills')],
  ] as const;

  const skills = new Map<string, Skill>();
  for (const [source, folder] of places) {
    for (const name of (await readdir(folder).catch(() => [])).sort()) {
      try {
        // A downloaded mod must not reach other files through a link.
        const path = join(folder, name, 'SKILL.md');
        const file = source === 'workspace' ? pathInMod(context, path) : path;
        if (skills.has(name) || (await stat(file)).size > MAX_BYTES) continue;
        const text = await readFile(file, 'utf8');
        const uri = SKILL_PREFIX + encodeURIComponent(name);
        const description = await descriptionOf(text);
        skills.set(name, { uri, name, description, source, mimeType: 'text/markdown', read: async () => text });
      } catch {
        // A folder without a readable SKILL.md is no skill.
      }
    }
  }
  return [...skills.values()];
}

export const SKILL_CATALOGUE: Resource = {
  uri: `${SKILL_PREFIX}catalog`,
  name: 'Skills',
  description: 'The how-to documents in .agents/skills, .cwtools/skills and ~/.cwtools/skills',
  async read(context) {
    const skills = (await skillResources(context)).map(({ name, description, source, uri }) => ({
      name,
      description,
      source,
      uri,
    }));
    return { status: 'ready', count: skills.length, skills };
  },
};
