/** The names from script that a `[command]` holds, found by their spelling and place alone. */
import type { Name } from '../../base/names';
import { Phase } from '../../db/summary';
import type { Span } from '../../syntax/tree';
import type { Project } from '../project';

export interface CommandName extends Span {
  set: Name;
  name: Name;
}

/** The start of a chain, as `keeper` in `Add(keeper.GetAge, 1)`, or a function's quoted argument. */
const DATA_NAME = /(?<![^(, ])(\w+)(?=\.[A-Z])|(\w+)\( *'(\w+)'/g;
/** Any word but a prefix such as `event_target:`. */
const SCOPE_NAME = /\b\w+\b(?!:)/g;

/** The spans count from `start`. */
export function namesInCommand(project: Project, bytes: Buffer, start: number, end: number): CommandName[] {
  const { names, rules, dialect, index } = project;
  const text = bytes.toString('latin1', start, end);
  const savedScopes = project.matcher(Phase.Check).membership.savedScopes.map(({ id }) => id);
  const known = (sets: readonly Name[], from: number, length: number): CommandName[] => {
    const to = from + length;
    const name = names.intern(bytes, start + from, start + to);
    // Letter case tells the saved scope `character` from the built-in `Character`.
    const holders = sets.filter((set) => project.has(set, names.fold(name)) && index.hasSpelling(set, name));
    return holders.map((set) => ({ set, name, start: from, end: to }));
  };
  if (!dialect.jomini) {
    const sets = [project.sets.scriptedLocalisation, ...savedScopes, rules.sets.get('value', 'variable').id];
    return [...text.matchAll(SCOPE_NAME)].flatMap(({ 0: word, index: at }) =>
      known(text.endsWith('event_target:', at) ? savedScopes : sets, at, word.length),
    );
  }
  const { commandArguments = {} } = dialect.vocabulary;
  return [...text.matchAll(DATA_NAME)].flatMap(({ 0: whole, 2: called, 3: argument, index: at }) => {
    if (called === undefined) return known(savedScopes, at, whole.length);
    const key = Object.hasOwn(commandArguments, called) ? called : called.replace(/[A-Z]\w*/, '*');
    const sets = rules.sets.labelled(commandArguments[key]).map(({ id }) => id);
    return known(sets, at + whole.indexOf("'") + 1, argument.length);
  });
}
