import { expect } from 'vitest';
import type { Engine, ProjectPlan } from '../../src/engine/api';
import { engineOn, isFault } from '../support/engine';
import { BOM } from '../support/files';
import { planFor } from '../support/plan';

export const ENGLISH = 'localisation/a_l_english.yml';

export const yml = (language: string, ...entries: string[]) =>
  `${BOM}l_${language}:\n${entries.map((entry) => ` ${entry}\n`).join('')}`;

export const inLanguages = (...languages: string[]) => ({ settings: { ...planFor('').settings, languages } });

export const diagnosticsOf = (engine: Engine) =>
  engine.allDiagnostics().flatMap(({ diagnostics }) => diagnostics.filter(isFault));

/** The diagnostics must be exactly those that `#! CW100 CW240` marks on their lines. */
export function expectMarked(files: Record<string, string>, plan: Partial<ProjectPlan> = {}) {
  const marked = Object.entries(files).flatMap(([path, text]) =>
    text
      .split('\n')
      .flatMap((line, i) => (line.split('#! ')[1]?.split(' ') ?? []).map((code) => `${path}:${i + 1} ${code}`)),
  );
  const mod = engineOn(files, plan);
  const said = diagnosticsOf(mod.engine).map(({ message }) => message);
  expect(mod.problems().sort(), said.join('\n')).toEqual(marked.sort());
  return { ...mod, said };
}
