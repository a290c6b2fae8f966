import { basename } from 'node:path';
import { encodingOf } from '../../base/encoding';
import { GAMES } from '../../games/catalogue';
import { PROFILES } from '../../games/profiles';
import { findInstances } from '../../resolve/instances';
import type { Project } from '../../resolve/project';
import { parseScript } from '../../syntax/parser';
import { refuseUtf16 } from './file-encoding';
import { localise } from './localise';
import { spliceRanges } from './ranges';
import { replaceText } from './replace';
import { EditRefused, type EditOutcome, type EditPlan, type EditRequest, type Splice } from './request';
import { BOM_BYTES, Source, type NamedNode, type Parsed } from './source';
import { textHolders } from './text-holders';
import { checkTranslation } from './translation-check';
import { describeTypedEdit, typedEdit } from './typed';

/** Works out an agent's edit as splices of the given bytes. For localisation, the project must be indexed. */
export function planEdit(request: EditRequest, project?: Project): EditOutcome {
  const { file, game: id, edit, bytes, saved } = request;
  const game = GAMES[id];
  const isBuffer = saved !== undefined;
  const isText = edit.kind === 'localise' || (edit.kind === 'ranges' && /\.(yml|csv)$/i.test(file));
  const savedAs = encodingOf(saved ?? bytes, isText ? game.localisation.encoding : game.scriptEncoding);
  const encoding = savedAs ?? 'utf8';
  try {
    refuseUtf16(bytes);
    const style = { encoding: isBuffer ? 'utf8' : encoding, savedAs, isBuffer } as const;
    // A name outside ASCII is found only in the encoding that it was parsed in. A localisation key is ASCII.
    const isComparable = edit.kind === 'localise' || project?.names.encoding === style.encoding;
    const parsed = project && isComparable ? parsedBy(project, file, bytes) : undefined;
    return { encoding, ...plan(new Source(bytes, style, parsed), request, project) };
  } catch (error) {
    if (!(error instanceof EditRefused)) throw error;
    return { encoding, refused: { code: error.code, message: error.message } };
  }
}

/** Undefined unless the project has these very bytes, and parses them anyway. */
function parsedBy(project: Project, path: string, bytes: Buffer): Parsed | undefined {
  const file = project.workspace.find(path);
  if (!file || !project.summary(file).loaded || !project.workspace.content(file).bytes.equals(bytes)) return undefined;
  const { names } = project;
  if (file.kind === 'script') return { names, tree: project.tree(file) };
  return file.kind === 'localisation' ? { names, table: project.table(file) } : undefined;
}

/** The same bytes parse to the same node numbers, whatever table of names is used. */
function definitionsOf(project: Project, path: string, bytes: Buffer): NamedNode[] {
  const file = project.workspace.find(path);
  if (!file) return [];
  const tree = parseScript(bytes, project.names);
  return findInstances(project, file, tree).map(({ node, nameNode, name }) => ({
    node,
    name: project.names.text(name),
    nameKey: nameNode === node ? undefined : tree.keyText(nameNode),
  }));
}

function plan(source: Source, { file, game: id, edit }: EditRequest, project?: Project): EditPlan {
  const game = GAMES[id];
  const rawText = (splice: Splice, summary: string): EditPlan => {
    const faults = faultsIn(source.edited(splice));
    const syntaxErrorsAdded = faults === 0 ? 'clean' : faults - faultsIn(source);
    return { splices: [splice], summary, syntaxErrorsAdded };
  };
  switch (edit.kind) {
    case 'typed':
      source.findDefinitions = () => (project ? definitionsOf(project, file, source.bytes) : []);
      return { splices: [typedEdit(source, edit.operation, PROFILES[id])], summary: describeTypedEdit(edit.operation) };
    case 'localise':
      return {
        ...localise(source, edit, game, project && textHolders(project, file, edit)),
        translationNotes: project && checkTranslation(project, edit),
      };
    case 'ranges':
      return { splices: spliceRanges(source, edit), summary: edit.summary };
    case 'replace':
      return rawText(replaceText(source, edit.oldString, edit.newString), `Replace "${excerpt(edit.oldString)}"`);
    case 'create': {
      const text = edit.content.replace(/^\uFEFF/, '');
      const hasBom = game.scriptBom || (text !== edit.content && game.scriptEncoding === 'utf8');
      return rawText(
        { start: 0, end: 0, bytes: (hasBom ? BOM_BYTES : '') + source.encode(text) },
        `Create ${basename(file)}`,
      );
    }
  }
}

/** The largest `.txt` files are tables of the map. Having none of script's marks, they have no syntax to break. */
function faultsIn(source: Source): number {
  return [...'{}=<>"['].some((mark) => source.bytes.includes(mark)) ? source.tree.problems.length : 0;
}

function excerpt(text: string): string {
  const characters = [...text.trim().slice(0, 200).replace(/\s+/g, ' ')];
  return characters.length > 40 ? `${characters.slice(0, 39).join('')}…` : characters.join('');
}
