/** The mod's texts that a language lacks, and the files where their translations belong. */
import { posix, join } from 'node:path';
import { uniqueBy } from '../../base/collections';
import type { Name } from '../../base/names';
import { findDeclarations, loadedFiles, type Declaration } from '../../model/declarations';
import { ownText } from '../../model/texts';
import type { Project } from '../../resolve/project';
import type { SourceFile } from '../../vfs/source-file';
import { isMiss, listing, miss, type Listing, type Miss, type Paging } from '../answer';
import { filesWithKey } from '../edits/text-holders';
import { languageNamed } from '../lookup/localisation';

const isOwn = ({ layer }: SourceFile): boolean => layer.origin === 'workspace';

export interface TranslationSearch extends Paging {
  language: string;
  /** By default, the first checked language. */
  sourceLanguage?: string;
  /** Texts that equal their source count as missing. */
  includeCopies: boolean;
}

export function translationWork(
  project: Project,
  request: TranslationSearch,
): (Listing<{ key: string; value: string }> & { sourceLanguage: string; copyCount: number }) | Miss {
  const { names, sets, plan, game } = project;
  const target = languageNamed(project, request.language);
  if (isMiss(target)) return target;
  const source = languageNamed(project, request.sourceLanguage ?? plan.settings.languages[0]);
  if (isMiss(source)) return source;
  if (source.language === target.language) {
    const advice = 'Give sourceLanguage. get_diagnostics with code CW100 lists the keys that have no text at all.';
    return miss('invalid_arguments', `l_${source.language} is the language to translate from. ${advice}`);
  }
  const indexed = game.localisation.format === 'csv' ? plan.settings.languages[0] : source.language;
  const files = loadedFiles(project, 'localisation').filter(isOwn);
  const entries = findDeclarations(project, { sets: new Set([sets.localisation(indexed)]), files });
  const translatedBelow = keysOfLowerLayers(project, target.language);
  let copyCount = 0;
  const isWanted = ({ name }: Declaration): boolean => {
    const translation = ownText(project, name, target.language);
    if (translation === undefined) return !translatedBelow.has(name);
    const isCopy = translation === ownText(project, name, source.language) && hasWords(translation);
    copyCount += Number(isCopy);
    return isCopy && request.includeCopies;
  };
  const page = listing(uniqueBy(entries, ({ name }) => name).filter(isWanted), request, ({ name }) => ({
    key: names.text(name),
    value: ownText(project, name, source.language) ?? '',
  }));
  return { ...page, sourceLanguage: `l_${source.language}`, copyCount };
}

const hasWords = (text: string): boolean => /\p{L}{2}/u.test(text.replace(/\$[^$]*\$|\[[^\]]*\]|[£@#]\w+|§./g, ''));

/** The game and dependencies are indexed only in the checked languages, so their files are read for this. */
function keysOfLowerLayers(project: Project, language: string): Set<Name> {
  const keys = new Set<Name>();
  for (const file of project.workspace.files) {
    if (file.kind !== 'localisation' || !file.visible || isOwn(file) || project.languageInName(file) !== language)
      continue;
    const table = project.borrowing(file, () => project.table(file));
    for (let entry = 0; entry < table.count; entry++) keys.add(table.key(entry));
  }
  return keys;
}

/** For each key: the mod's file that has it in this language, or else the counterpart of one that has it in another. */
export function textHomes(project: Project, request: { language: string; keys: string[] }): string[] | Miss {
  const target = languageNamed(project, request.language);
  if (isMiss(target)) return target;
  const { language } = target;
  const homes: string[] = [];
  for (const key of request.keys) {
    const holders = filesWithKey(project, key).filter(isOwn);
    const has = (wanted: string): SourceFile | undefined => holders.find((file) => project.languageOf(file) === wanted);
    const home = project.game.localisation.format === 'csv' ? holders[0] : has(language);
    const model = has(project.plan.settings.languages[0]) ?? holders[0];
    if (!model) return miss('invalid_arguments', `The mod has ${key} in no language yet, so give a file for it.`);
    homes.push(home?.absolute ?? counterpartOf(project, model, language));
  }
  return homes;
}

function counterpartOf(project: Project, file: SourceFile, language: string): string {
  const { dir, name } = posix.parse(file.path);
  const folder = dir.replace(new RegExp(`(?<=/(l_)?)${project.languageOf(file)}(?=/|$)`, 'gi'), language);
  const stem = name.replace(/_?l_[a-z_]+$/i, (ending) =>
    ending.replace(new RegExp(`l_${project.languageOf(file)}$`, 'i'), ''),
  );
  const pathWith = (mark: string): string => `${folder}/${stem}${mark}l_${language}.yml`;
  const taken = project.workspace.at(pathWith('').toLowerCase());
  // At the path of one of the game's files, the new one would replace it.
  return join(file.layer.root, pathWith(taken && taken.layer !== file.layer ? 'mod_' : ''));
}
