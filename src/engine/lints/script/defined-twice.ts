/** Definitions that meet another of their name, judged by the override rule of their folder. */
import { quote } from '../../base/quote';
import { whoWins, type Outcome } from '../../db/overrides';
import { outcomeOf, type Declaration } from '../../model/declarations';
import type { Project } from '../../resolve/project';
import type { SourceFile } from '../../vfs/source-file';
import { diagnostic } from '../diagnostic';
import type { Lint } from '../lint';
import type { Definition } from '../view';

/** In these, a name stands for one thing. Many other types repeat their keys by design. */
export const NAMED_TYPES = (
  'event state strategic_region focus shared_focus decision technology mission trait building journal_entry ' +
  'scripted_effect scripted_trigger script_value scripted_modifier scripted_gui character_interaction goods law ' +
  'production_method static_modifier event_chain special_project component_template solar_system_initializer ' +
  'state_region dynamic_country_name country_definition culture religion ideology interest_group company_type'
).split(' ');

interface Twin {
  type: string;
  name: string;
  /** Of the other definition, unless it is in the same file. */
  path?: string;
}

const event = (id: string): string => `country_event = { id = ${id} }\n`;

const clash = diagnostic({
  code: 'CW330',
  severity: 'warning',
  topic: 'reference',
  explanation: 'A name is defined twice, in a folder where the game takes that for an error or either may win.',
  advice: "Rename or remove one. To change one of the game's, give your file the path of the game's file.",
  examples: { game: 'hoi4', path: 'events/a.txt', invalid: event('a.1').repeat(2), valid: event('a.1') + event('a.2') },
  message: ({ type, name, path }: Twin) => `The ${type} ${quote(name)} is also defined in ${path ?? 'this file'}`,
  subject: ({ type, name }) => [type, name],
});

const REMEDIES: Record<string, string> = {
  first: 'the first to load wins',
  last: 'the last to load wins',
  prefix: 'a repeat needs REPLACE: or INJECT:',
};

const loses = diagnostic({
  code: 'CW331',
  severity: 'warning',
  topic: 'reference',
  explanation: 'A definition has no effect, because the game uses another of the same name.',
  advice: 'Remove one, or name the file so that it wins. Files load in the order of their names, capitals first.',
  examples: { path: 'events/a.txt', invalid: event('a.1').repeat(2), valid: event('a.1') + event('a.2') },
  message: ({ type, name, path, strategy }: Twin & { strategy: string }) =>
    `The game uses the ${type} ${quote(name)} ${path ? `of ${path}` : 'elsewhere in this file'} and not this one` +
    (strategy in REMEDIES ? `: ${REMEDIES[strategy]}` : ''),
  subject: ({ type, name }) => [type, name],
  editsTitle: () => 'Add REPLACE:',
});

export const definedTwice = (types: readonly string[]): Lint => ({
  reports: [clash, loses],
  definitionsOf: types,
  check(view, { definitions }) {
    const { file } = view;
    const known = new Map<string, ReturnType<typeof rivalsOf>>();
    for (const definition of definitions) {
      const { type, name, statement, at, instance } = definition;
      if (!instance.validated || instance.mode !== 'define' || view.isExpanded(statement)) continue;
      // EU4 has a `technology = { }` for each level.
      if (name === type.name || view.countOf(definition) < 2) continue;
      const id = `${type.name} ${name}`;
      if (!known.has(id)) known.set(id, view.ask(rivalsOf, file, definition));
      const outcome = known.get(id);
      if (!outcome) continue;
      const { strategy, winner, ranked } = outcome;
      const { start } = statement.place(at);
      // The index has the offset of the token, which may start with a quote.
      const isThis = (each: Declaration): boolean => each.file === file && Math.abs(each.start - start) <= 1;
      const other = winner ?? ranked.find((each) => !isThis(each) && (strategy === 'error' || isOwn(each, file)));
      if (!other || isThis(other) || strategy === 'merge' || (type.unique && isOwn(other, file))) continue;
      const args = { type: type.name, name, path: other.file === file ? undefined : other.file.path };
      const related = [{ ...other, end: other.start + name.length, message: 'The other definition' }];
      const edits = strategy === 'prefix' && at === 'key' ? [{ start, end: start, text: 'REPLACE:' }] : undefined;
      if (winner) view.report(loses, definition, { ...args, strategy }, { related, edits });
      else view.report(clash, definition, args, { related });
    }
  },
});

const isOwn = (other: Declaration, file: SourceFile): boolean => other.file.layer === file.layer;

/** Undefined when none meets another, or when a prefix says that they are meant to. */
function rivalsOf(
  project: Project,
  file: SourceFile,
  { type, instance }: Definition,
): Outcome<Declaration> | undefined {
  const name = project.names.fold(instance.name);
  if (project.has(project.sets.amended, name)) return undefined;
  // A scripted effect or trigger among events belongs to its file.
  const isLocal = (each: SourceFile): boolean =>
    type.name.startsWith('scripted_') && project.workspace.contentKey(each).startsWith('events/');
  const rivals = outcomeOf(project, { set: type.set.id, name: instance.name }).ranked.filter(
    (each) => each.name === instance.name && (each.file === file || !(isLocal(file) || isLocal(each.file))),
  );
  return rivals.length < 2 ? undefined : whoWins(project, name, rivals);
}
