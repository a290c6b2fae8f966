import { outcomeOf } from '../../model/declarations';
import { rootOf } from '../../model/diagram';
import { plainText } from '../../model/texts';
import type { Project } from '../../resolve/project';

const COMMAND = /\[(?:[\w.:]*\.)?(\w+)\]/g;
/** The game draws the country's flag in its place. */
const FLAG = /@[A-Z][A-Z\d]{2}\b ?/g;
const VARIABLE = /\[\?[^[\]]*\]/g;

/** What a scripted text gives when none of its conditions holds, or else its last choice. */
function usualTextOf(project: Project, name: string): string | undefined {
  const { names, sets } = project;
  const [declaration] = outcomeOf(project, { set: sets.scriptedLocalisation, name: names.spelling(name) }).ranked;
  const block =
    declaration && rootOf(project, declaration.file).children.findLast(({ start }) => start <= declaration.start);
  const texts = block?.all('text') ?? [];
  const usual =
    texts.find((text) => text.all('trigger').every(({ children }) => children.length === 0)) ?? texts.at(-1);
  const key = block?.valueAt('default') ?? usual?.valueAt('localization_key') ?? usual?.valueAt('localisation_key');
  return key === undefined ? undefined : (plainText(project, [names.spelling(key)]) ?? key);
}

/** The text of a key, or else the key. A scripted text in it takes its default, and a variable is 0. */
export function shownText(project: Project, key: string): string {
  const text = plainText(project, [project.names.spelling(key)]) || key;
  const filled = text.replace(COMMAND, (whole, name: string) => usualTextOf(project, name) ?? whole);
  return filled.replace(VARIABLE, '0').replace(FLAG, '').trim() || text;
}
