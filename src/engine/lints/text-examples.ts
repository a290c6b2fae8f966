import type { Examples } from './diagnostic';

export const ENGLISH_FILE = 'localisation/a_l_english.yml';

export const englishFile = (entry: string): string => `\uFEFFl_english:\n ${entry}`;

export function textExamples(invalid: string, valid: string): Examples {
  return { path: ENGLISH_FILE, invalid: englishFile(invalid), valid: englishFile(valid) };
}
