/** Sprites and sounds that exist and could stand in for a bad value. */
import { distance } from 'fastest-levenshtein';
import type { Project } from '../../project';
import { Kind, NO_NODE } from '../../syntax/tree';
import { walkSpan } from '../symbols/walk';
import { kindOf } from '../symbols/symbol';
import { listing, miss, originOf, uniqueBy, type Listing, type Miss, type Paging } from './answer';
import { whereIs, type Where } from './lists';
import { findMembers, loadedFiles, nameTest } from './members';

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
  source: 'mod' | 'vanilla';
  /** From 0 to 100. */
  score: number;
}

const TYPES = { sprite: /sprite(type)?$/, sound: /^(sound(_?effect)?|music(asset)?)$/ };
/** Only the best by shared words are compared letter by letter. */
const MOST_COMPARED = 400;

export function assetCandidates(
  project: Project,
  request: CandidateSearch,
): (Listing<Candidate> & { searchedFor: string }) | Miss {
  const { names, rules } = project;
  const { kind, query, fieldName = '', searchContext } = request;
  const here = statementAt(project, request);
  const wanted = (query || request.currentValue || here?.value || fieldName).toLowerCase();
  if (wanted === '') return miss('invalid_arguments', 'Give query, currentValue, or the file and line of a field.');
  const ofKind = rules.types.filter(({ name }) => TYPES[kind].test(name)).map(({ set }) => set.id);
  if (ofKind.length === 0) return miss('type_not_found', `This game's rules declare no ${kind} type.`);
  const expected = ofKind.filter((set) => set === here?.set);
  const files = loadedFiles(project).filter(
    (file) => searchContext === 'both' || (originOf(file) === 'vanilla') === (searchContext === 'vanilla'),
  );
  const words = wanted.split(/[\W_]+/).filter((word) => word !== '' && word !== 'gfx');
  // One end of a misspelt word still matches.
  const tests = [
    ...words,
    ...words.filter((word) => word.length > 4).flatMap((word) => [word.slice(0, 3), word.slice(-3)]),
  ].map((word) => nameTest(project, word, 'substring'));
  const shared = findMembers(project, { sets: new Set(expected.length > 0 ? expected : ofKind), files })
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
      source: originOf(member.file) === 'vanilla' ? 'vanilla' : 'mod',
      ...whereIs(project, member),
    }),
  );
  return { searchedFor: wanted, ...page };
}

function statementAt(
  project: Project,
  { file: path, line, fieldName }: CandidateSearch,
): { key: string; value: string; set?: number } | undefined {
  const file = path === undefined ? undefined : project.workspace.find(path);
  if (file?.kind !== 'script' || line === undefined) return undefined;
  const tree = project.tree(file);
  const span = { start: project.lines(file).lineStart(line), end: project.lines(file).lineEnd(line) };
  let leaf = NO_NODE;
  for (let node = tree.first(0); node < tree.after(0) && tree.start(node) < span.end; node = tree.first(node)) {
    const isOnLine = tree.kind(node) === Kind.Leaf && tree.start(node) >= span.start;
    if (isOnLine && (!fieldName || tree.key(node) === project.names.id(fieldName))) leaf = node;
  }
  if (leaf === NO_NODE) return undefined;
  const set = walkSpan(project, file, span).visitOf(leaf)?.rule?.value.set;
  return { key: tree.keyText(leaf), value: tree.valueText(leaf), set: (set?.base ?? set)?.id };
}
