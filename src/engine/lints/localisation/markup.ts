/** What the two families of games report about the markup in a text. */
import { quote } from '../../base/quote';
import type { Span } from '../../syntax/tree';
import { isDeclared, nearestIn, type OwnSet } from '../declared-names';
import { diagnostic } from '../diagnostic';
import type { TextSource } from '../lint';
import type { FactView } from '../view';
import { textExamples } from '../text-examples';

const COLOURS = { 'game/interface/a.gfx': 'bitmapfonts = { textcolors = { Y = { 255 255 0 } } }' };

export const unknownMarkup = diagnostic({
  code: 'CW347',
  severity: 'warning',
  topic: 'localisation',
  explanation: 'A text or data function names a colour, format, icon, concept or definition that does not exist.',
  advice: 'Correct its name, or define it. A colour ends with `§!`, and a format with `#!`.',
  examples: { ...textExamples('a: "§Qgold§!"', 'a: "§Ygold§!"'), game: 'hoi4', beside: COLOURS },
  message: ({ what, name }: { what: string; name: string }) => `There is no ${what} ${quote(name)}`,
  subject: ({ name }) => [name],
  editsTitle: () => 'End the colour here',
});

export const unclosedMarkup = diagnostic({
  code: 'CW348',
  severity: 'info',
  topic: 'localisation',
  explanation: 'A colour or format is not ended, so it runs on into whatever the game shows next.',
  advice: 'End it, unless the text is a part of another that does.',
  examples: { ...textExamples('a: "§Ygold"', 'a: "§Ygold§!"'), game: 'hoi4', beside: COLOURS },
  message: ({ opener, closer }: { opener: string; closer: string }) => `No ${quote(closer)} ends ${quote(opener)}`,
  subject: ({ opener }) => [opener],
  editsTitle: ({ closer }) => `Add ${closer} at the end`,
});

/** Reports a name that a set lacks, once the game has shown that it fills the set. */
export function requireMarkup({ project, report }: TextSource, set: OwnSet, name: string, span: Span): void {
  if (isDeclared(project, set, name)) return;
  if (!project.plan.closedWorld || !isDeclared(project, set, FILLED)) return;
  const suggest = (): string | undefined => (name.length > 2 ? nearestIn(project, set, name) : undefined);
  report.add(unknownMarkup, span, { what: set.slice(1, -1), name }, { suggest });
}

const FILLED = '{filled by the game}';

export function declareMarkup(view: FactView, set: OwnSet, names: string[]): void {
  for (const name of names) view.declare(set, name);
  if (names.length > 0 && view.isOfGame) view.declare(set, FILLED);
}

export const CONCEPTS = '{concept}';

export function gatherConcepts(view: FactView): void {
  const names = view.blocks.flatMap((concept) => [
    concept.keyText.replace(/^\w+:/, ''),
    ...concept.all('alias').flatMap(({ items }) => items.map(({ valueText }) => valueText)),
  ]);
  declareMarkup(view, CONCEPTS, names);
}

/** `open` is the first markup that is still open at `end`, where the text ends. */
export function reportUnclosed({ report }: TextSource, open: Span, opener: string, closer: string, end: number): void {
  report.add(unclosedMarkup, open, { opener, closer }, { edits: [{ start: end, end, text: closer }] });
}
