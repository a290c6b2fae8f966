/** Sprites and sounds that exist and could stand in for a bad value. */
import { distance } from 'fastest-levenshtein';
import { uniqueBy } from '../../base/collections';
import { type Declaration, findDeclarations, loadedFiles } from '../../model/declarations';
import { kindOf } from '../../model/symbol';
import { walkSpan } from '../../model/walk';
import type { Project } from '../../resolve/project';
import { FieldKind, type Field } from '../../schema/field';
import { Kind, NO_NODE, ROOT } from '../../syntax/tree';
import type { SourceFile } from '../../vfs/source-file';
import { listing, miss, originOf, type Listing, type Miss, type Paging, type Where, whereIs } from '../answer';
import { nameTest } from './members';

export interface CandidateSearch extends Paging {
  kind: 'sprite' | 'sound';
  query?: string;
  currentValue?: string;
  fieldName?: string;
  /** With `line`, from 0: the statement whose value is to be replaced. */
  file?: string;
  line?: number;
  searchContext: 'mod' | 'vanilla' | 'both';
}

export interface Candidate extends Where {
  name: string;
  kind: string;
  /** From 0 to 100. */
  score: number;
}

interface Statement {
  key: string;
  value: string;
  takes?: Field;
}

const FILES = { sprite: /\.(dds|png|tga)$/, sound: /\.(ogg|wav|bank)$/ };
const TYPES = { sprite: /sprite(type)?$/, sound: /^(sound(_?effect)?|music(asset)?)$/ };
/** Only the best by shared words are compared letter by letter. */
const MOST_COMPARED = 400;

export function assetCandidates(
  project: Project,
  request: CandidateSearch,
): (Listing<Candidate> & { searchedFor: string }) | Miss {
  const { names } = project;
  const { query, fieldName = '' } = request;
  const here = statementAt(project, request);
  const wanted = (query || request.currentValue || here?.value || fieldName).toLowerCase();
  if (wanted === '') return miss('invalid_arguments', 'Give query, currentValue, or the file and line of a field.');
  const words = wanted.split(/[\W_]+/).filter((word) => word !== '' && word !== 'gfx');
  // One end of a misspelt word still matches.
  const tests = [
    ...words,
    ...words.filter((word) => word.length > 4).flatMap((word) => [word.slice(0, 3), word.slice(-3)]),
  ].map((word) => nameTest(project, word, 'substring'));
  const shared = existing(project, request, here)
    .map((member) => ({
      member,
      share: tests.reduce((sum, test) => sum + Number(test(member.name)), 0) / tests.length,
    }))
    .filter(({ share }) => share > 0)
    .sort((a, b) => b.share - a.share || names.length(a.member.name) - names.length(b.member.name));
  const field = (fieldName || here?.key || '').toLowerCase();
  const scored = uniqueBy(shared.slice(0, MOST_COMPARED), ({ member }) => names.fold(member.name)).map(
    ({ member, share }) => {
      const name = names.text(names.fold(member.name));
      const likeness = 1 - distance(wanted, name) / Math.max(wanted.length, name.length);
      return {
        member,
        score: Math.min(100, Math.round(50 * share + 50 * likeness + (field && name.includes(field) ? 5 : 0))),
      };
    },
  );
  const page = listing(
    scored.sort((a, b) => b.score - a.score),
    request,
    ({ member, score }): Candidate => ({
      name: names.text(member.name),
      score,
      kind: kindOf(project, member.set),
      ...(member.file.kind === 'asset'
        ? { file: member.file.absolute, line: 1, origin: originOf(member.file) }
        : whereIs(project, member)),
    }),
  );
  return { searchedFor: wanted, ...page };
}

/** Files stand in where the field takes a path, and in games whose script names pictures and sounds only by path. */
function existing(project: Project, { kind, searchContext }: CandidateSearch, here?: Statement): Declaration[] {
  const { names, rules, sets, workspace } = project;
  const isSearched = (file: SourceFile): boolean =>
    searchContext === 'both' || (originOf(file) === 'vanilla') === (searchContext === 'vanilla');
  const types = rules.types.filter(({ name }) => TYPES[kind].test(name)).map(({ set }) => set.id);
  if (types.length === 0 || here?.takes?.kind === FieldKind.File) {
    const assets = workspace
      .withMedia()
      .filter((file) => file.visible && FILES[kind].test(file.key) && isSearched(file));
    return assets.map((file) => ({ set: sets.file, name: names.spelling(file.path), file, start: 0 }));
  }
  const taken = here?.takes?.set;
  const expected = types.filter((set) => set === (taken?.base ?? taken)?.id);
  return findDeclarations(project, {
    sets: new Set(expected.length > 0 ? expected : types),
    files: loadedFiles(project).filter(isSearched),
  });
}

function statementAt(project: Project, { file: path, line, fieldName }: CandidateSearch): Statement | undefined {
  const file = path === undefined ? undefined : project.workspace.find(path);
  if (file?.kind !== 'script' || line === undefined) return undefined;
  const tree = project.tree(file);
  const span = { start: project.lines(file).lineStart(line), end: project.lines(file).lineEnd(line) };
  let leaf = NO_NODE;
  for (let node = tree.first(ROOT); node < tree.after(ROOT) && tree.start(node) < span.end; node = tree.first(node)) {
    const isOnLine = tree.kind(node) === Kind.Leaf && tree.start(node) >= span.start;
    if (isOnLine && (!fieldName || tree.key(node) === project.names.id(fieldName))) leaf = node;
  }
  if (leaf === NO_NODE) return undefined;
  const takes = walkSpan(project, file, span).visitOf(leaf)?.rule?.value;
  return { key: tree.keyText(leaf), value: tree.valueText(leaf), takes };
}
