import { Phase } from '../../../db/summary';
import { checkedFiles } from '../../../model/declarations';
import type { SymbolAtPosition } from '../../../model/position';
import { dataTypesOf } from '../../../resolve/localisation/data-types';
import type { Project } from '../../../resolve/project';
import { wordsOf } from '../../../syntax/reading';
import { missingTexts } from '../../edits/add-texts';
import type { Cursor } from './cursor';
import { dataChainAt, offerDataFunctions } from './data-functions';
import { Offers, plain, Rank } from './offers';
import type { Gathered } from './script';
import { escapeSnippet } from './snippets';
import { offerOfSet } from './values';

export function gatherInLocalisation(
  project: Project,
  here: SymbolAtPosition,
  { before, after }: Cursor,
): Gathered | undefined {
  const isYml = project.game.localisation.format === 'yml';
  const language = project.sets.localisation(
    (isYml && project.languageOf(here.file)) || project.plan.settings.languages[0],
  );
  const gather = (typed: string, rest: RegExp, fill: (offers: Offers) => void): Gathered => {
    const offers = new Offers(project, typed, here);
    fill(offers);
    return { offers, rest };
  };
  if (/^\s*#/.test(before)) return undefined;
  const key = /^\s*([\w.-]*)$/.exec(before)?.[1];
  if (key !== undefined) {
    const entry = isYml && after.trim() === '' ? ':0 "$1"' : '';
    return gather(key, /^[\w.-]*/, (offers) => offerMissingKeys(offers, language, entry));
  }
  const reference = before.split('$').length % 2 === 0 ? /\$([\w.@-]*)$/.exec(before)?.[1] : undefined;
  if (reference !== undefined) {
    const closer = /^[\w.-]*[$|]/.test(after) ? '' : '\\$';
    return gather(reference, /^[\w.-]*/, (offers) => {
      const set = reference.startsWith('@') ? project.sets.constant : language;
      offers.indexed(set, {
        rank: Rank.Defined,
        describe: (label) => ({ kind: 'text', snippet: escapeSnippet(label) + closer }),
      });
    });
  }
  const chain = project.dialect.jomini && dataTypesOf(project.rules) ? dataChainAt(before) : undefined;
  if (chain?.steps.length) return gather(chain.typed, /^\w*/, (offers) => offerDataFunctions(offers, chain.steps));
  const [, mark, head, typed] = /\[([?']?)((?:[^\s[\]|]*[.:])?)(\w*)$/.exec(before) ?? [];
  return typed === undefined ? undefined : gather(typed, /^\w*/, (offers) => offerCommands(offers, mark, head));
}

/** The keys that script asks for and this language lacks. */
function offerMissingKeys(offers: Offers, language: number, entry: string): void {
  const { project } = offers;
  const offer = {
    rank: Rank.Field,
    describe: (label: string) =>
      ({ kind: 'text', detail: 'used, with no text', snippet: escapeSnippet(label) + entry }) as const,
  };
  const reported = missingTexts(project, checkedFiles(project)).filter(
    (text) => project.sets.localisation(text.language) === language,
  );
  offers.words(
    reported.map(({ key }) => key),
    { ...offer, rank: Rank.Required },
  );
  offers.undefinedIn(project.sets.localisationKey, language, offer);
}

function offerCommands(offers: Offers, mark: string, head: string): void {
  const { project } = offers;
  const { rules, sets } = project;
  const members = (kind: 'type' | 'value', name: string, rank?: Rank): void => {
    const set = rules.sets.get(kind, name);
    offers.members(set, offerOfSet(set, rank));
  };
  if (mark === "'") return members('type', 'game_concept');
  if (mark === '?') return members('value', 'variable');
  if (head === '' || head.endsWith(':'))
    for (const name of ['event_target', 'global_event_target']) members('value', name, Rank.Scope);
  if (head.endsWith(':')) return;
  const words = project.matcher(Phase.Check).chains.scopeWords.filter((word) => /^(this|root|from|prev)$/.test(word));
  const capitalised = words.map((word) => word[0].toUpperCase() + word.slice(1));
  offers.words(capitalised, plain('scope', undefined, head === '' ? Rank.Field : Rank.Other));
  offers.indexed(sets.scriptedLocalisation, plain('definition', 'scripted localisation'));
  for (const [section, kind] of [
    ['localisation_commands', 'command'],
    ['localisation_promotions', 'scope'],
    ['localisation_links', 'scope'],
  ] as const) {
    for (const { file, node } of rules.section(section)) {
      for (const entry of file.tree.children(node)) {
        const name = file.tree.keyText(entry) || file.tree.valueText(entry);
        const detail = file.tree.keyText(entry) && wordsOf(file.tree, entry).join(', ');
        if (/^\w+$/.test(name)) offers.words([name], plain(kind, detail, Rank.BuiltIn));
      }
    }
  }
}
