/** Localisation keys with their texts, duplicates and gaps, and the audit of missing ones. */
import { uniqueBy, groupBy } from '../../base/collections';
import type { Name } from '../../base/names';
import { missingTextsIn } from '../../lints/missing-texts';
import { languageSetOf, loadedFiles, type Declaration, findDeclarations, checkedFiles } from '../../model/declarations';
import { referencesTo, referencesIn } from '../../model/references';
import { entryText } from '../../model/texts';
import type { Project } from '../../resolve/project';
import type { SourceFile } from '../../vfs/source-file';
import {
  clip,
  isMiss,
  listing,
  miss,
  nearestNames,
  type Listing,
  type Miss,
  type Paging,
  type Where,
  whereIs,
} from '../answer';
import { bestFirst, nameTest, type MatchMode, type NameTest } from './members';

export interface KeySearch extends Paging {
  key?: string;
  mode: MatchMode;
  caseSensitive?: boolean;
}

export interface TextSearch extends KeySearch {
  /** With or without `l_`. By default every language for one key, and else the selected ones. */
  language?: string;
  includeDuplicates?: boolean;
  /** The language to compare the others with. */
  compareWith?: string;
  referenceStatus?: boolean;
}

interface TextEntry extends Where {
  key: string;
  value: string;
  language: string;
  /** In every layer. A definition from whose name the game derives the key counts as one. */
  referenceCount?: number;
}

export interface Texts extends Listing<TextEntry> {
  languages: string[];
  duplicateCount?: number;
  duplicates?: { key: string; language: string; occurrences: Where[] }[];
  /** For the mod's own keys. */
  languageGaps?: { language: string; missingCount: number; missing: string[] }[];
}

const MOST_TEXT = 500;
const MOST_LISTED = 20;

const keyTest = (project: Project, { key = '', mode, caseSensitive }: KeySearch): NameTest =>
  nameTest(project, key, mode, caseSensitive);

/** The languages that loaded files have keys in, the selected ones first. */
export function presentLanguages(project: Project, files: readonly SourceFile[]): string[] {
  const { game, plan, sets } = project;
  const present = new Set(files.map((file) => languageSetOf(project, file)));
  const others = game.localisation.languages.filter((language) => present.has(sets.localisation(language)));
  return [...new Set([...plan.settings.languages, ...others])];
}

/** Takes a header's name with or without `l_`. */
export function languageNamed({ game }: Project, given: string): { language: string } | Miss {
  const language = given
    .trim()
    .toLowerCase()
    .replace(/^l_|:$/g, '');
  if (language && game.localisation.languages.includes(language)) return { language };
  const known = game.localisation.languages.filter(Boolean).map((each) => `l_${each}`);
  return miss(
    'language_not_found',
    `This game's languages are ${known.join(', ')}.`,
    nearestNames(`l_${language}`, known, 1),
  );
}

export function texts(project: Project, request: TextSearch): Texts | Miss {
  const { names, sets, game, plan } = project;
  const named = [request.language, request.compareWith].map((given) => (given ? languageNamed(project, given) : {}));
  const unknown = named.find(isMiss);
  if (unknown) return unknown;
  const [asked, reference] = (named as { language?: string }[]).map(({ language }) => language);
  const files = loadedFiles(project, 'localisation');
  const present = presentLanguages(project, files);
  const languages = asked ? [asked] : request.key && request.mode === 'exact' ? present : plan.settings.languages;
  const test = keyTest(project, request);
  const entriesIn = (language: string, among: readonly SourceFile[] = files): Declaration[] => {
    const set = sets.localisation(language);
    const holders =
      game.localisation.format === 'csv' ? among : among.filter((file) => languageSetOf(project, file) === set);
    return findDeclarations(project, { sets: new Set([set]), test, files: holders });
  };
  const languageOf = new Map(languages.map((language) => [sets.localisation(language), language]));
  const found = bestFirst(
    project,
    ([] as Declaration[]).concat(...languages.map((language) => entriesIn(language))),
    request.key ?? '',
  );
  const page = listing(found, request, (member) => member);
  const countUses = (name: Name): number | undefined =>
    request.referenceStatus ? referencesTo(project, { set: sets.localisationKey, name }).length : undefined;
  const answer: Texts = {
    languages: present.map((language) => `l_${language}`),
    totalCount: page.totalCount,
    items: page.items.map((member) => {
      const language = languageOf.get(member.set) as string;
      return {
        key: names.text(member.name),
        value: clip(entryText(project, member, language), MOST_TEXT),
        language: `l_${language}`,
        ...whereIs(project, member),
        referenceCount: countUses(member.name),
      };
    }),
  };
  if (request.includeDuplicates) Object.assign(answer, duplicatesOf(project, found, languageOf));
  if (reference) {
    const own = entriesIn(
      reference,
      files.filter((file) => project.isReported(file)),
    );
    const keys = uniqueBy(own, ({ name }) => name).map(({ name }) => name);
    answer.languageGaps = (asked ? [asked] : present).flatMap((language) => {
      if (language === reference) return [];
      const set = sets.localisation(language);
      const missing = keys.filter((key) => !project.index.hasSpelling(set, key));
      return {
        language: `l_${language}`,
        missingCount: missing.length,
        missing: missing.slice(0, MOST_LISTED).map((key) => names.text(key)),
      };
    });
  }
  return answer;
}

/** Within one layer and language. Redefining a lower layer's key is what mods are for. */
function duplicatesOf(
  project: Project,
  entries: Declaration[],
  languageOf: Map<Name, string>,
): Pick<Texts, 'duplicates' | 'duplicateCount'> {
  const seen = new Uint8Array(project.names.count);
  for (const { name } of entries) seen[name] = Math.min(2, seen[name] + 1);
  const repeated = entries.filter(({ name, file }) => seen[name] > 1 && project.isReported(file));
  const groups = groupBy(repeated, ({ set, file, name }) => `${set} ${file.rank} ${name}`);
  const twins = [...groups.values()].filter((group) => group.length > 1);
  return {
    duplicateCount: twins.length,
    duplicates: twins.slice(0, MOST_LISTED).map((group) => ({
      key: project.names.text(group[0].name),
      language: `l_${languageOf.get(group[0].set)}`,
      occurrences: group.slice(0, 5).map((entry) => whereIs(project, entry)),
    })),
  };
}

export interface TextIssue {
  code: string;
  key: string;
  file: string;
  line: number;
  message: string;
  dynamic: boolean;
  inlineTemplate: string | null;
}

/** Keys that script needs and a selected language lacks. `unchecked` are those that the missing game may have. */
export function localisationAudit(project: Project, request: KeySearch): Listing<TextIssue> & { unchecked: number } {
  const { names, sets, plan } = project;
  const test = keyTest(project, request);
  const files = checkedFiles(project).sort((a, b) => (a.key < b.key ? -1 : 1));
  const issues = files.flatMap((file) =>
    missingTextsIn(project, file).flatMap(({ key, file: place, code, message, range }): TextIssue[] => {
      if (!test(names.spelling(key))) return [];
      const inlineTemplate = project.isInlineScript(place) ? place.path : null;
      return [
        {
          code,
          key,
          file: place.absolute,
          line: range.start.line + 1,
          message,
          dynamic: key.includes('$'),
          inlineTemplate,
        },
      ];
    }),
  );
  const first = sets.localisation(plan.settings.languages[0]);
  const isUnchecked = (set: Name, key: Name): boolean =>
    set === sets.localisationKey && !project.index.hasSpelling(first, key) && test(key);
  const references = plan.closedWorld ? [] : files.flatMap((file) => referencesIn(project, file, isUnchecked));
  const unchecked = new Set(references.map(({ name }) => name));
  const distinct = uniqueBy(issues, ({ file, line, message }) => `${file} ${line} ${message}`);
  return { ...listing(distinct, request, (issue) => issue), unchecked: unchecked.size };
}
