/** Finds the other files that define the keys of a localisation edit, so that it neither repeats nor hides a text. */
import type { Project } from '../../resolve/project';
import type { SourceFile } from '../../vfs/source-file';
import { EditRefused, type LocalisationEdit, type TextHolder } from './request';

export function textHolders(project: Project, target: string, edit: LocalisationEdit): TextHolder[] {
  const { game, workspace } = project;
  const own = workspace.place(target);
  const [language] = edit.languages;
  const folderOf = (key: string): string | undefined =>
    key.split('/').find((part) => game.localisation.folders.includes(part));

  const hidden = own && !own.exists && workspace.at(own.key);
  if (hidden && edit.fillOnly?.includes(language)) {
    const message = `A new file here would hide the l_${language} texts of ${hidden.layer.name}. Copy that file into the mod first, or leave l_${language} out.`;
    throw new EditRefused(message, 'target_exists');
  }

  return edit.entries.flatMap(({ key }) => {
    const files =
      game.localisation.format === 'csv' ? filesWithKey(project, key) : ymlFilesWithKey(project, key, language);
    return files
      .filter((file) => file !== own && folderOf(file.key) === folderOf(edit.path.toLowerCase()))
      .map(({ path, layer }) => ({ key, language, path, layer: layer === own?.layer ? undefined : layer.name }));
  });
}

/** The loaded localisation files that define a key, in any language. */
export function filesWithKey({ index, names, workspace }: Project, key: string): SourceFile[] {
  const spelling = names.spelling(key);
  const facts = index.about(names.fold(spelling)).filter((fact) => fact.spelling === spelling);
  return [...new Set(facts.map(({ file }) => workspace.files[file]))].filter(({ kind }) => kind === 'localisation');
}

function ymlFilesWithKey(project: Project, key: string, language: string): SourceFile[] {
  const { names, workspace } = project;
  const spelling = names.spelling(key);
  const files = filesWithKey(project, key).flatMap((file) => {
    const loadedLanguage = project.languageInName(file);
    if ((project.isReported(file) ? project.languageOf(file) : loadedLanguage) === language) return file;
    // Lower layers load only the selected languages, so a translation is looked up in the file's counterpart.
    const counterpart = loadedLanguage && workspace.at(file.key.replaceAll(loadedLanguage, language));
    if (!counterpart || project.summary(counterpart).loaded) return [];
    const table = project.table(counterpart);
    for (let entry = 0; entry < table.count; entry++) if (table.key(entry) === spelling) return counterpart;
    return [];
  });
  return [...new Set(files)];
}
