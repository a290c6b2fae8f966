/** `NDefines.NGroup.NAME = 1` in a mod. Lua takes any name, so a wrong one changes nothing and logs nothing. */
import { closest, distance } from 'fastest-levenshtein';
import { isTypo } from '../../base/nearest';
import { quote } from '../../base/quote';
import type { Project } from '../../resolve/project';
import { diagnostic } from '../diagnostic';
import type { Lint } from '../lint';

const COMMENT = /--\[\[.*?\]\]|--[^\r\n]*/gs;
/** In the game's own files: the start of a group, or a define. */
const DECLARATION = /\b(N[A-Z]\w*[a-z]\w*|NAI)\s*=\s*\{|\b(\w+)\s*=/g;
const ASSIGNMENT = /(?<=\bNDefines(?:_\w+)?\.)(\w+)\.(\w+)(?=\s*=)/g;

const unknownDefine = diagnostic({
  code: 'CW369',
  severity: 'warning',
  topic: 'reference',
  explanation: "A Lua define is misspelt or in the wrong group. Information for one that is like none of the game's.",
  advice: 'Correct the name or its group, or remove a define that the game has dropped.',
  examples: {
    path: 'common/defines/a.lua',
    invalid: 'NDefines.NGame.END_DAET = 1',
    valid: 'NDefines.NGame.END_DATE = 1',
    beside: { 'game/common/defines/00.lua': 'NDefines = { NGame = { END_DATE = 2 } }' },
  },
  message: ({ name }: { name: string }) => `The game has no define ${quote(name)}`,
  subject: ({ name }) => [name],
});

/** Comments become spaces, so that offsets stay. */
const codeOf = (bytes: Buffer): string => bytes.toString('latin1').replace(COMMENT, (text) => ' '.repeat(text.length));

/** Each as `NGroup.NAME`. */
function declaredDefines(project: Project): string[] {
  const files = project.filesOfKind('table').filter(({ key }) => key.endsWith('.lua'));
  return files.flatMap((file) => {
    project.fileAt(file.key);
    const code = project.borrowing(file, () => codeOf(project.workspace.content(file).bytes));
    let group: string | undefined;
    return Array.from(code.matchAll(DECLARATION)).flatMap(([, started, name]) => {
      group = started ?? group;
      return group && name ? `${group}.${name}` : [];
    });
  });
}

export const luaDefines: Lint = {
  reports: [unknownDefine],
  needsGame: true,
  checkTable({ project, file, report }) {
    const code = file.key.endsWith('.lua') ? codeOf(project.workspace.content(file).bytes) : '';
    const assignments = [...code.matchAll(ASSIGNMENT)];
    const declared = assignments.length > 0 ? declaredDefines(project) : [];
    const known = new Set(declared);
    for (const { 0: name, 2: own, index } of known.size > 0 ? assignments : []) {
      if (known.has(name)) continue;
      const text = closest(name, declared);
      const slip = isTypo(name, { text, distance: distance(name, text) }) ? text : undefined;
      const meant = declared.find((each) => each.endsWith(`.${own}`)) ?? slip;
      const extras = meant ? { suggest: () => meant } : { severity: 'info' as const };
      report.add(unknownDefine, { start: index, end: index + name.length }, { name }, extras);
    }
  },
};
