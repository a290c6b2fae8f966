import { readFileSync } from 'node:fs';
import { relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Location, Range, TextEdit } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { exampleWithRules } from '../support/example';
import { tempFolder } from '../support/files';
import { startLsp, type LspOptions } from '../support/lsp';

export const EVENTS = 'events/lighthouse_events.txt';
export const EFFECTS = 'common/scripted_effects/lighthouse_effects.txt';
export const ENGLISH = 'localisation/english/lighthouse_l_english.yml';
export const SCRATCH = 'common/scripted_effects/scratch.txt';
export const yml = (language: string, ...entries: string[]) =>
  `\uFEFFl_${language}:\n${entries.map((entry) => ` ${entry}\n`).join('')}`;

/** The real server on a folder, asked about places that are named by their text. */
export async function editorOn(root: string, options: LspOptions = {}) {
  const client = await startLsp(root, options);
  const typed = new Map<string, string>();
  const read = (file: string) => typed.get(file) ?? new TextDecoder().decode(readFileSync(client.path(file)));
  const documentOf = (file: string) => TextDocument.create('', '', 0, read(file));
  const fileOf = (uri: string) => relative(root, fileURLToPath(uri)).replaceAll('\\', '/');

  /** The place of the `¦` in a piece of a file. */
  function where(file: string, marked: string) {
    const start = read(file).indexOf(marked.replace('¦', ''));
    if (start < 0) throw new Error(`${file} lacks ${marked}`);
    const { line, character } = documentOf(file).positionAt(start + marked.indexOf('¦'));
    return client.at(file, line, character);
  }

  return Object.assign(client, {
    read,
    fileOf,
    where,
    document: (file: string) => ({ textDocument: { uri: client.uri(file) } }),
    textIn: (file: string, range: Range) => documentOf(file).getText(range),
    edited: (file: string, edits: TextEdit[]) => TextDocument.applyEdits(documentOf(file), edits),
    ask: (method: string, file: string, marked: string, more = {}) =>
      client.request(`textDocument/${method}`, { ...where(file, marked), ...more }),
    /** Gives a file unsaved text, and returns the place of its `¦`. */
    async type(file: string, marked: string) {
      const text = marked.replace('¦', '');
      await (typed.has(file) ? client.change(file, text) : client.open(file, text));
      typed.set(file, text);
      return where(file, marked.includes('¦') ? marked : `¦${marked}`);
    },
    /** Each as `path:line text`, lines from 1. */
    places: (locations: Location[]) =>
      locations.map(({ uri, range }) =>
        `${fileOf(uri)}:${range.start.line + 1} ${documentOf(fileOf(uri)).getText(range)}`.trim(),
      ),
  });
}

/** On the example mod with these files added. Those under `../game/` are a base game. */
export function exampleEditor(files: Record<string, string | Uint8Array> = {}, options: LspOptions = {}) {
  const root = exampleWithRules(files);
  const game = Object.keys(files).some((file) => file.startsWith('../game/')) ? ['--game-path', `${root}/../game`] : [];
  return editorOn(root, { ...options, args: [...game, ...(options.args ?? [])] });
}

/** On a submod, with its parent as a second workspace folder. */
export function submodEditor() {
  const root = tempFolder({
    'base/descriptor.mod': 'name = "FC Base"',
    'base/common/scripted_effects/fc_base.txt': 'fc_grant = { set_country_flag = a }',
    'addon/descriptor.mod': 'name = "FC Addon"\ndependencies = { "FC Base" }',
    'addon/common/scripted_effects/fc_addon.txt': 'fc_grant_more = { fc_grant = yes }',
  });
  const args = ['--game', 'hoi4', '--rules', 'examples/rules'];
  return editorOn(`${root}/addon`, { folders: [`${root}/base`], args });
}

export type Editor = Awaited<ReturnType<typeof editorOn>>;

/** The text of each file that a workspace edit changes, as it would be afterwards. */
export function applied(editor: Editor, { changes, documentChanges }: any): Record<string, string> {
  const texts: Record<string, string> = {};
  const all = documentChanges ?? Object.entries(changes).map(([uri, edits]) => ({ textDocument: { uri }, edits }));
  for (const { kind, uri, textDocument, edits } of all) {
    const file = editor.fileOf(uri ?? textDocument.uri);
    const before = kind === 'create' ? '' : (texts[file] ?? editor.read(file));
    texts[file] = TextDocument.applyEdits(TextDocument.create('', '', 0, before), edits ?? []);
  }
  return texts;
}
