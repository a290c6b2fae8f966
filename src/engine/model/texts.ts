/** What localisation files say and mention. */
import type { Project } from '../resolve/project';
import { Byte } from '../base/byte';
import { csvCell, type Entry } from '../syntax/localisation';
import { commandSteps, Markup, MarkupScanner } from '../syntax/markup';
import type { Name } from '../base/names';
import type { Span } from '../syntax/tree';
import type { SourceFile } from '../vfs/source-file';
import { definingFacts } from './definitions';
import type { Mention } from './spot';

/** The symbols in a localisation entry: its key first. */
export function textMentions(project: Project, file: SourceFile, entry: Entry): Mention[] {
  const { names, sets, rules, index } = project;
  const { bytes } = project.workspace.content(file);
  const table = project.table(file);
  const found: Mention[] = [];
  const add = (set: Name, start: number, end: number, role: Mention['role'] = 'reference'): void => {
    found.push({ symbol: { set, name: names.intern(bytes, start, end) }, role, start, end });
  };
  const addKnown = (candidates: Name[], { start, end }: Span): void => {
    const set = candidates.find((each) => index.has(each, names.fold(names.intern(bytes, start, end))));
    if (set !== undefined) add(set, start, end);
  };
  add(
    sets.localisationKey,
    table.keyStart(entry),
    table.keyStart(entry) + names.length(table.key(entry)),
    'definition',
  );
  const scanner = new MarkupScanner(bytes).open(table.textStart(entry), table.textEnd(entry));
  for (let markup = scanner.next(); markup !== Markup.None; markup = scanner.next()) {
    const { nameStart: start, nameEnd: end } = scanner;
    if (markup === Markup.Reference) add(sets.localisationKey, start, end);
    else if (markup === Markup.Constant)
      found.push({
        symbol: { set: sets.constant, name: names.intern(bytes, start, end) },
        role: 'reference',
        start: start + 1,
        end,
      });
    else if (markup === Markup.Concept) addKnown([rules.sets.get('type', 'game_concept').id], { start, end });
    else {
      for (const step of commandSteps(bytes, start, end)) {
        const colon = bytes.subarray(step.start, step.end).lastIndexOf(Byte.Colon);
        addKnown(setsInCommands(project), { start: step.start + colon + 1, end: step.end });
      }
    }
  }
  return found;
}

/** The sets whose names a `[command]` can hold. */
export function setsInCommands({ rules, sets }: Project): Name[] {
  const values = ['event_target', 'global_event_target', 'variable'].map((name) => rules.sets.get('value', name).id);
  return [sets.scriptedLocalisation, ...values];
}

export interface LocalisedText {
  language: string;
  text: string;
}

/** The text that the game shows for a key in each selected language that has one, or in the first of those. */
export function textsOf(project: Project, key: Name, limit: number = Infinity): LocalisedText[] {
  const { game, plan, sets, index } = project;
  const languages = plan.settings.languages.filter((language) => index.hasSpelling(sets.localisation(language), key));
  const facts = languages.length > 0 ? definingFacts(project, { set: sets.localisationKey, name: key }) : [];
  const isCsv = game.localisation.format === 'csv';
  return languages.slice(0, limit).flatMap((language) => {
    const fact = facts.find(({ set }) => isCsv || set === sets.localisation(language));
    if (!fact) return [];
    const lines = project.lines(fact.file);
    const table = project.table(fact.file);
    const entry = table.entryAt(fact.start);
    const { start, end } = isCsv
      ? csvCell(lines.bytes, table, entry, game.localisation.languages.indexOf(language))
      : { start: table.textStart(entry), end: table.textEnd(entry) };
    return [{ language, text: lines.text(start, end) }];
  });
}
