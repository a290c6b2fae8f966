import { join, posix } from 'node:path';
import type { FileEdit } from '../../base/types';
import { referencesIn } from '../../model/references';
import { missingTextsIn } from '../../lints/missing-texts';
import type { Project } from '../../resolve/project';
import type { SourceFile } from '../../vfs/source-file';
import { sourceOf, toFileEdit } from './editor-edits';
import { localise } from './localise';
import type { LocalisationEdit } from './request';
import { Source } from './source';
import { filesWithKey } from './text-holders';

/** A key that a file uses and a language lacks. */
export interface MissingText {
  key: string;
  language: string;
  usedIn: SourceFile;
}

const KEYS_SAMPLED = 200;

export function missingTexts(project: Project, files: readonly SourceFile[]): MissingText[] {
  const all = files.flatMap((usedIn) =>
    missingTextsIn(project, usedIn).map(({ key, language }) => ({ key, language, usedIn })),
  );
  return [...new Map(all.map((text) => [`${text.language} ${text.key}`, text])).values()];
}

/** `template` is what follows a key, as in `:0 "REPLACE_ME"`. */
export function addTexts(project: Project, texts: readonly MissingText[], template: string): FileEdit[] {
  const [, number, value = 'REPLACE_ME'] = /^:?(\d*)\s*"(.*)"/.exec(template) ?? [];
  const isCsv = project.game.localisation.format === 'csv';
  const homes = new Map<string, string>();
  const edits = new Map<string, LocalisationEdit>();
  for (const { key, language, usedIn } of texts) {
    const user = `${usedIn.id} ${language}`;
    const home = homes.get(user) ?? homeOf(project, usedIn, language);
    homes.set(user, home);
    // A CSV row holds every language, so a second row for the key would hide the translations in the first.
    const row = isCsv ? filesWithKey(project, key).find(({ layer }) => layer === usedIn.layer) : undefined;
    const path = row?.path ?? home;
    const absolute = join(usedIn.layer.root, path);
    const edit = edits.get(absolute) ?? { kind: 'localise', path, languages: [], entries: [] };
    edits.set(absolute, edit);
    if (!edit.languages.includes(language)) edit.languages.push(language);
    edit.fillOnly = edit.languages;
    edit.entries.push({ key, value, number: number ? Number(number) : undefined });
  }
  return Array.from(edits, ([absolute, edit]) => {
    const file = project.workspace.find(absolute);
    if (file?.exists) return toFileEdit(project, file, localise(sourceOf(project, file), edit, project.game).splices);
    const { splices } = localise(
      new Source(Buffer.alloc(0), { encoding: 'utf8', savedAs: 'utf8' }),
      edit,
      project.game,
    );
    const text = Buffer.from(splices.map(({ bytes }) => bytes).join(''), 'latin1').toString();
    const start = { line: 0, character: 0 };
    return { file: absolute, isNew: true, edits: [{ range: { start, end: start }, text }] };
  });
}

/** The file that has most of a script's other texts, or else one named after the script. */
function homeOf(project: Project, user: SourceFile, language: string): string {
  const { game, names, index, sets, workspace } = project;
  const { format, folders } = game.localisation;
  const set = sets.localisation(language);
  if (user.kind === 'localisation' && (format === 'csv' || project.languageOf(user) === language)) return user.path;
  const used = referencesIn(project, user, (each) => each === sets.localisationKey).map(({ name }) => name);
  const defined = user.kind === 'script' ? project.instances(user).map(({ name }) => name) : [];
  const votes = new Map<SourceFile, number>();
  for (const key of [...new Set([...used, ...defined])].slice(0, KEYS_SAMPLED)) {
    for (const fact of index.about(names.fold(key))) {
      const file = workspace.files[fact.file];
      if (fact.set === set && file.layer === user.layer) votes.set(file, (votes.get(file) ?? 0) + 1);
    }
  }
  const [best] = [...votes].sort((a, b) => b[1] - a[1]);
  if (best) return best[0].path;
  const stem = posix.basename(user.path).replace(/(_l_[a-z_]+)?\.[^.]*$/i, '');
  const root = game.contentRoots.includes('main_menu') ? 'main_menu/' : '';
  const taken = workspace.files.find(
    ({ kind, layer, exists }) => kind === 'localisation' && layer === user.layer && exists,
  );
  const folder = taken?.path.split('/').find((part) => part.toLowerCase() === folders[0]) ?? folders[0];
  const isFlat = taken !== undefined && posix.dirname(taken.path) === root + folder;
  const pathFor = (name: string): string =>
    format === 'csv'
      ? `${folder}/${name}.csv`
      : `${root}${folder}/${isFlat ? '' : `${language}/`}${name}_l_${language}.yml`;
  // At the path of one of the game's files, the new one would replace it.
  return pathFor(`${user.layer.name.replace(/\W+/g, '_').replace(/^_|_$/g, '').toLowerCase() || 'mod'}_${stem}`);
}
