export interface Language {
  id: string;
  /** Its files, relative to a project's root. */
  glob: string;
  /** What the editor takes such a file for when left to itself. */
  replaces: string[];
}

/** Globs match case on every system, and mods made on Windows do not. */
const anyCase = (glob: string): string => glob.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);
const LOCALISATION = '**/{localisation,localization,localisation_synced}/**';

export const LANGUAGES: readonly Language[] = [
  { id: 'paradox', glob: anyCase('**/*.{txt,gui,gfx,asset,sfx,map,mod}'), replaces: ['xml', 'json', 'yaml'] },
  { id: 'paradox-localisation', glob: anyCase(`${LOCALISATION}/*.yml`), replaces: ['yaml'] },
  { id: 'paradox-csv', glob: anyCase(`${LOCALISATION}/*.csv`), replaces: ['csv'] },
  { id: 'cwt', glob: anyCase('**/*.cwt'), replaces: [] },
  { id: 'pdx-shader', glob: anyCase('**/*.{shader,fxh}'), replaces: ['shaderlab', 'hlsl'] },
];
