/** The localisation formats and languages that several games share. */
import type { LocalisationFormat } from '../setup/game';

export const WESTERN = ['english', 'french', 'german', 'spanish'];
export const IMPERATOR = [...WESTERN, 'russian', 'simp_chinese'];
export const EVERY_LANGUAGE = [...IMPERATOR, 'polish', 'braz_por', 'japanese', 'korean', 'turkish'];
export const WITHOUT_TURKISH = EVERY_LANGUAGE.filter((language) => language !== 'turkish');

export const yml = (folders: string[], languages: string[]): LocalisationFormat => ({
  format: 'yml',
  encoding: 'utf8',
  folders,
  languages,
});

export const CSV: LocalisationFormat = {
  format: 'csv',
  encoding: 'windows-1252',
  folders: ['localisation'],
  languages: ['english', 'french', 'german', '', 'spanish'],
};
