import { dataTypesOf } from '../../../resolve/localisation/data-types';
import { plain, Rank, type Offers } from './offers';

/** The chain before the word that is being typed inside square brackets, and that word. Undefined elsewhere. */
export function dataChainAt(before: string): { steps: string[]; typed: string } | undefined {
  let text = /\[[^[\]|"]*$/.exec(before)?.[0].replace(/'[^']*'/g, '');
  if (text === undefined || text.includes("'")) return undefined;
  // The arguments of finished calls say nothing about the type.
  for (let longer = ''; longer !== text;) [longer, text] = [text, text.replace(/\([^()]*\)/g, '')];
  const steps = text.slice(text.search(/[\w.]*$/)).split('.');
  return { typed: steps.pop() ?? '', steps };
}

/** The members of the chain's type. Where that is unknown, those of every type. */
export function offerDataFunctions(offers: Offers, [first, ...rest]: string[]): Offers {
  const { project } = offers;
  const dump = dataTypesOf(project.rules);
  let type = dump?.types.get(first)?.size ? first : dump?.globals.get(first);
  for (const step of rest) type = dump?.types.get(type ?? '')?.get(step);
  const members = first === undefined ? dump?.globals : dump?.types.get(type ?? '');
  for (const [name, returned] of members ?? []) offers.words([name], plain('command', returned, Rank.BuiltIn));
  if (first === undefined) offers.words(dump?.types.keys() ?? [], plain('scope', undefined, Rank.Scope));
  else if (!members?.size) offers.words(dump?.words ?? [], plain('command', undefined, Rank.Other));
  if (!dump) offers.indexed(project.names.id('{data word}'), plain('command', undefined, Rank.Other));
  return offers;
}
