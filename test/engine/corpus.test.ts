import { describe, expect, test } from 'vitest';
import { openEngine, type GameId } from '../../src/engine/api';
import type { LiveEngine } from '../../src/engine/live-engine';
import { corpus, hasCorpus } from '../support/corpus';
import { planFor } from '../support/plan';
import { FAULTS, plant } from '../support/planting';

function open(mod: string, rules = mod.split('-')[0]) {
  const game = mod.split('-')[0].replace(/^ir$/, 'imperator') as GameId;
  return openEngine(planFor(corpus(`mod-${mod}`), { game, rulesFolder: corpus(`rules-${rules}`) })) as LiveEngine;
}

function scriptLines({ project }: LiveEngine) {
  const scripts = project.workspace.files.filter((file) => project.summary(file).loaded && file.kind === 'script');
  return scripts.reduce((sum, file) => sum + project.lines(file).count, 0);
}

describe.skipIf(!hasCorpus)('real mods', () => {
  test.each([
    ['ck2-large'],
    ['ck3-small'],
    ['eu4-large'],
    ['eu5-small'],
    ['hoi4-large'],
    ['ir-small'],
    ['stellaris-large'],
    ['stellaris-small', 'stellaris-pls'],
    ['vic2-large'],
  ])('%s is checked without an internal failure', (mod, rules?: string) => {
    const engine = open(mod, rules);
    expect(engine.summary().files).toBeGreaterThan(5);
    expect(engine.project.rules.types.length).toBeGreaterThan(50);
    expect(engine.project.workspace.files.flatMap((file) => engine.project.summary(file).failure ?? [])).toEqual([]);
  });

  test.each([
    ['ck3-small', 1],
    ['vic2-large', 2],
    ['ck2-large', 2],
  ])('%s, whose rules are incomplete, has under %d errors in 1,000 lines without the game', (mod, most) => {
    const engine = open(mod);
    const errors = engine
      .everyDiagnostic()
      .flatMap(({ diagnostics }) => diagnostics.filter(({ severity }) => severity === 'error'));
    expect((errors.length / scriptLines(engine)) * 1000).toBeLessThan(most);
  });

  describe.each([['stellaris-small', 'stellaris-aa'], ['hoi4-small'], ['eu4-small'], ['vic3-small']])(
    '%s, without the game',
    (mod, rules?: string) => {
      let engine: LiveEngine;
      const loaded = () => (engine ??= open(mod, rules));

      test('has at most one error in 1,000 lines', () => {
        expect((loaded().summary().errors / scriptLines(engine)) * 1000).toBeLessThanOrEqual(1);
      });

      test.each(FAULTS)('a planted %s is reported on its line, 97 times in 100', (fault) => {
        const { planted, missed } = plant(loaded(), fault, 400);
        expect(planted).toBeGreaterThan(10);
        expect(missed.length / planted, missed.join('\n')).toBeLessThanOrEqual(0.03);
      });
    },
  );

  test.each([
    ['stellaris-small', 'common/scripted_effects/赤色卫星.txt'],
    ['hoi4-large', 'common/decisions/aat_mio_decisions.txt'],
  ])('the file of %s with an unclosed brace still defines and is still checked', (mod, path) => {
    const engine = open(mod);
    const absolute = `${corpus(`mod-${mod}`)}/${path}`;
    expect(engine.diagnostics(absolute).filter(({ code }) => code === 'CW001')).toHaveLength(1);
    const file = engine.project.workspace.find(absolute);
    expect(engine.project.instances(file).length).toBeGreaterThan(0);
    expect(engine.project.summary(file).references.length).toBeGreaterThan(0);
  });
});
