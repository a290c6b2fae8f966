/** Compares a translation with its source: what the game fills in or draws has to survive. */
import { ownText } from '../../model/texts';
import type { Project } from '../../resolve/project';
import { commandSteps, Markup, MarkupScanner } from '../../syntax/markup';
import { EditRefused, type LocalisationEdit } from './request';

const MOST_NAMED = 10;
const COLOURS_AND_ICONS = /§[\w!]|£\w+|@\w+!/g;
const FORMATS = /#!|#[a-zA-Z][\w;:]*(?= )/g;

/** A command's arguments are left out, since some of them are text to translate. */
function markupOf(text: string): Set<string> {
  const bytes = Buffer.from(text);
  const found = new Set([
    ...(text.match(COLOURS_AND_ICONS) ?? []),
    ...((text.includes('#!') && text.match(FORMATS)) || []),
  ]);
  const scanner = new MarkupScanner(bytes).open(0, bytes.length);
  for (let markup = scanner.next(); markup !== Markup.None; markup = scanner.next()) {
    const { nameStart: start, nameEnd: end } = scanner;
    const steps = markup === Markup.Command ? commandSteps(bytes, start, end) : [{ start, end }];
    const name = steps.map((step) => bytes.toString('utf8', step.start, step.end)).join('.');
    found.add(markup === Markup.Command || markup === Markup.Concept ? `[${name}]` : `$${name}$`);
  }
  return found;
}

/** A translation may add commands and colours, as for grammatical gender. */
function differences(source: string, translation: string): string[] {
  const [wanted, written] = [markupOf(source), markupOf(translation)];
  return [
    ...[...wanted].filter((each) => !written.has(each)).map((each) => `lacks ${each}`),
    ...[...written].filter((each) => each.startsWith('$') && !wanted.has(each)).map((each) => `adds ${each}`),
  ];
}

/**
 * Refuses a first translation that differs from its source. A text that was translated before may be changing ahead of
 * its source, so it gets only one of the warnings that this returns.
 */
export function checkTranslation(project: Project, edit: LocalisationEdit): string[] {
  const { names, plan } = project;
  const [language] = edit.languages;
  const [sourceLanguage] = plan.settings.languages;
  if (language === sourceLanguage || edit.fillOnly?.includes(language)) return [];
  const written = new Set(edit.entries.map(({ key }) => key));
  const textOf = (key: string, wanted: string): string | undefined => ownText(project, names.spelling(key), wanted);
  const faults: string[] = [];
  const warnings: string[] = [];
  for (const { key, value } of edit.entries) {
    const source = textOf(key, sourceLanguage);
    const found = source === undefined ? [] : differences(source, value);
    const isFirst = (textOf(key, language) ?? source) === source;
    if (found.length > 0) (isFirst && !edit.acceptsOtherMarkup ? faults : warnings).push(`${key} ${found.join(', ')}`);
    for (const [, used] of value.matchAll(/\$([\w.-]+)[|$]/g)) {
      if (!written.has(used) && textOf(used, sourceLanguage) !== undefined && textOf(used, language) === undefined)
        warnings.push(`${key} shows $${used}$, which the mod lacks in l_${language}`);
    }
  }
  if (faults.length === 0) return warnings;
  const more = faults.length > MOST_NAMED ? `; and ${faults.length - MOST_NAMED} more` : '';
  throw new EditRefused(
    `Nothing was written. Compared with l_${sourceLanguage}: ${faults.slice(0, MOST_NAMED).join('; ')}${more}. If that is meant, pass acceptMarkupChanges.`,
    'markup_mismatch',
  );
}
