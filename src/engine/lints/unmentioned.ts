/** The mod's sprites, texts, variables and the like that nothing names. Finding them reads every layer again. */
import { groupBy, uniqueBy } from '../base/collections';
import { compare } from '../base/compare';
import type { Name } from '../base/names';
import type { FileDiagnostics } from '../base/types';
import { Mentions } from '../model/mentions';
import { isSpriteType } from '../model/sprites';
import { isNamedByValue } from '../resolve/instances';
import type { Project } from '../resolve/project';
import type { Place, SourceFile } from '../vfs/source-file';
import { show } from './diagnostic';
import { unusedName, type UnusedKind } from './flow/unused';
import { byPlace } from './lists';
import { Report } from './report';
import { isHidden } from './suppression';

interface Candidate extends Place {
  kind: UnusedKind;
  name: string;
  /** Where its definitions are listed. */
  set?: Name;
}

/** An affix counts as the game's own way to derive a name when this many of its names need it. */
const FEWEST_EXAMPLES = 2;
/** The game makes up many modifiers, and shows them though no script names them. */
const MODIFIER = /_(add|mult|factor)(_desc)?$/;

/** Adds the hints to what the checks found. */
export function withUnmentioned(project: Project, checked: FileDiagnostics[]): FileDiagnostics[] {
  const all = [...checked, ...(project.plan.closedWorld ? unmentionedNames(project) : [])];
  return Array.from(
    groupBy(all, ({ file }) => file),
    ([file, parts]) => ({ file, diagnostics: parts.flatMap(({ diagnostics }) => diagnostics).sort(byPlace) }),
  ).sort((a, b) => compare(a.file, b.file));
}

function unmentionedNames(project: Project): FileDiagnostics[] {
  const { names, index, workspace } = project;
  const mentions = new Mentions(project);
  // The game's code may use what the game defines.
  const isNew = (file: SourceFile): boolean =>
    file.layer.origin === 'workspace' && workspace.stack(file.key).length < 2;
  const definersOf = ({ set, name }: Candidate): SourceFile[] =>
    set === undefined ? [] : index.about(names.id(name), set).map(({ file }) => workspace.files[file]);
  const implied = new ImpliedNames(project, mentions);
  const isUnused = (candidate: Candidate): boolean => {
    const { kind } = candidate;
    const word = candidate.name.toLowerCase();
    const definers = definersOf(candidate);
    if (mentions.countOf(word) > (kind === 'text' ? 0 : definers.length) || !definers.every(isNew)) return false;
    return !mentions.mayBeBuilt(word) && !((kind === 'text' || kind === 'sprite') && implied.has(word));
  };
  const variables = mentions.writes.map(({ file, start, end, spelling }): Candidate => {
    return { file, start, end, kind: 'variable', name: names.text(spelling) };
  });
  const unused = [
    ...project.loadedFiles().flatMap((file) => (isNew(file) ? definedIn(project, file) : [])),
    ...uniqueBy(variables, ({ name }) => name).filter(({ file }) => isNew(file)),
  ].filter((each) => /^[\w.-]+$/.test(each.name) && isUnused(each));
  return Array.from(
    groupBy(unused, ({ file }) => file),
    ([file, candidates]) => {
      const report = new Report(project, file);
      for (const { kind, name, ...span } of candidates) report.add(unusedName, span, { kind, name });
      const shown = isHidden(project.plan.settings, file, unusedName.code) ? [] : report.finish();
      return { file: file.absolute, diagnostics: shown.filter(({ suppressed }) => !suppressed).map(show) };
    },
  );
}

function definedIn(project: Project, file: SourceFile): Candidate[] {
  const { names, dialect } = project;
  const at = (start: number, name: Name): Place & { name: string } => {
    return { file, start, end: start + names.length(name), name: names.text(name) };
  };
  if (file.kind === 'localisation') {
    const [language] = project.plan.settings.languages;
    // A CSV file has every language.
    if ((project.languageOf(file) ?? language) !== language) return [];
    const table = project.table(file);
    const set = project.sets.localisation(language);
    return Array.from({ length: table.count }, (_, i) => ({
      ...at(table.keyStart(i), table.key(i)),
      kind: 'text',
      set,
    }));
  }
  if (file.kind !== 'script') return [];
  const script = project.script(file);
  const { tree } = script;
  const found = project.instances(file).flatMap((instance): Candidate[] => {
    const { type, name, node, nameNode } = instance;
    const kind = isSpriteType(type) ? 'sprite' : (['idea', 'script_value'] as const).find((each) => each === type.name);
    if (!kind || script.expansionOf(node)) return [];
    const group = (): string => names.text(tree.key(tree.pathAt(tree.start(node)).at(-2) ?? node));
    if (kind === 'idea' && !dialect.vocabulary.givenIdeas?.includes(group())) return [];
    const start = script.offsetOf(nameNode, isNamedByValue(instance));
    const isQuoted = project.lines(file).text(start, start + 1) === '"';
    return [{ ...at(start + Number(isQuoted), name), kind, set: type.set.id }];
  });
  return uniqueBy(found, ({ start }) => start);
}

/** The texts and sprites that the game finds by a word of script, as `GFX_idea_x` and `x_desc` by `x`. */
class ImpliedNames {
  /** As `prefix*suffix`: those of the rules, and those without which the game's own names would be unused. */
  private readonly affixes = new Set<string>();
  private readonly ofGame = new Set<string>();

  constructor(
    { names, index, rules, sets, plan, workspace }: Project,
    private readonly mentions: Mentions,
  ) {
    for (const { prefix, suffix } of rules.types.flatMap(({ localisation }) => localisation))
      this.affixes.add(`${names.text(prefix)}*${names.text(suffix)}`.toLowerCase());
    const examples = new Map<string, number>();
    const learnFrom = (set: Name, ownMentions: number): void =>
      index.eachMember(set, (spelling, id) => {
        const file = workspace.files[id];
        if (file.layer.origin === 'workspace' && workspace.stack(file.key).length < 2) return;
        const word = names.text(names.fold(spelling));
        this.ofGame.add(word);
        for (const affix of mentions.countOf(word) > ownMentions ? [] : this.affixesOf(word))
          examples.set(affix, (examples.get(affix) ?? 0) + 1);
      });
    learnFrom(sets.localisation(plan.settings.languages[0]), 0);
    for (const { set } of rules.types.filter(isSpriteType)) learnFrom(set.id, 1);
    for (const [affix, count] of examples) if (count >= FEWEST_EXAMPLES) this.affixes.add(affix);
  }

  /** A country, culture or the like may also have its own form of any name, with its id before or after that. */
  has(word: string): boolean {
    if (MODIFIER.test(word) || this.isDerived(word)) return true;
    const head = /^gfx_/.exec(word)?.[0] ?? '';
    const parts = word.slice(head.length).split('_');
    const isOwnForm = (id: string[], rest: string[]): boolean => {
      const general = head + rest.join('_');
      const isKnown = (): boolean => this.ofGame.has(general) || this.mentions.countOf(general) > 0;
      return this.mentions.countOf(id.join('_')) > 0 && (isKnown() || this.isDerived(general));
    };
    return (
      parts.length > 1 &&
      (isOwnForm(parts.slice(0, 1), parts.slice(1)) || isOwnForm(parts.slice(-1), parts.slice(0, -1)))
    );
  }

  private isDerived(word: string): boolean {
    return this.affixesOf(word).some((affix) => this.affixes.has(affix));
  }

  /** Each way to read a name as a word of script, or a number, with something around it. */
  private affixesOf(word: string): string[] {
    const parts = Array.from(word.matchAll(/[^_\d]+|\d+/g), ({ 0: part, index }) => [index, index + part.length]);
    const isWord = (part: string): boolean => /^\d+$/.test(part) || this.mentions.countOf(part) > 0;
    return parts.flatMap(([start], i) =>
      parts
        .slice(i)
        .filter(([, end]) => end - start < word.length && isWord(word.slice(start, end)))
        .map(([, end]) => `${word.slice(0, start)}*${word.slice(end)}`),
    );
  }
}
