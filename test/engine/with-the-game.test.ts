/** The figures of docs/accuracy.md. `CWTOOLS_TEST_GAMES=all` measures every game of the corpus, and prints them. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { GameId } from '../../src/engine/api';
import type { LiveEngine } from '../../src/engine/live-engine';
import { besideGame, holdOut, rates } from '../support/beside-game';
import { corpus, hasCorpus } from '../support/corpus';
import { plant } from '../support/planting';

const LOAD = 600_000;
const ALL: GameId[] = ['ck3', 'hoi4', 'vic3', 'eu4', 'stellaris'];
const FAULTS = ['misspelt key', 'misspelt name', 'word for a number or yes', 'wrong scope'] as const;
const asked = process.env.CWTOOLS_TEST_GAMES;
const fifth = Number(process.env.CWTOOLS_TEST_FIFTH ?? 0);
const games = asked === 'all' ? ALL : ((asked ?? 'ck3,hoi4').split(',') as GameId[]);

/** The Stellaris mod is for a later version than the corpus has of the game. */
const MODS: Partial<Record<GameId, () => LiveEngine>> = {
  ck3: () => besideGame('ck3', corpus('mod-ck3-small')),
  hoi4: () => besideGame('hoi4', corpus('mod-hoi4-large')),
  eu4: () => besideGame('eu4', corpus('mod-eu4-large')),
  vic3: () =>
    besideGame('vic3', corpus('mod-vic3-small'), { dependencies: [corpus('mod-vic3-framework')], closedWorld: true }),
};

function print(game: GameId, what: string, figures: object) {
  if (asked) process.stdout.write(`${game}, ${what}: ${JSON.stringify(figures)}\n`);
}

describe.skipIf(!hasCorpus).each(games)('%s, with the game', (game) => {
  test.skipIf(!MODS[game])(
    'a released mod has at most 1 error and 3 warnings in 1,000 lines',
    () => {
      const found = rates(MODS[game]());
      print(game, 'mod', found);
      expect(found.lines).toBeGreaterThan(10_000);
      expect(found.errors).toBeLessThanOrEqual(1);
      expect(found.warnings).toBeLessThanOrEqual(3);
    },
    LOAD,
  );

  describe('a fifth of its files, checked as a mod on the rest', () => {
    let folder: string;
    let engine: LiveEngine | undefined;
    beforeAll(() => {
      folder = mkdtempSync(join(tmpdir(), 'cwtools-'));
      const { mod, gamePath } = holdOut(corpus(`game-${game}`), folder, fifth);
      engine = besideGame(game, mod, { gamePath });
      engine.summary();
    }, LOAD);
    afterAll(() => {
      engine = undefined;
      rmSync(folder, { recursive: true, force: true });
    }, LOAD);

    test('has at most 1 error in 1,000 lines', () => {
      const found = rates(engine);
      print(game, 'held out', found);
      expect(found.lines).toBeGreaterThan(100_000);
      expect(found.errors).toBeLessThanOrEqual(1);
    });

    test.each(FAULTS)(
      'a planted %s is reported on its line, 97 times in 100',
      (fault) => {
        const { planted, missed } = plant(engine, fault, 300, fifth || 1);
        print(game, fault, { planted, reported: planted - missed.length });
        expect(planted).toBeGreaterThan(100);
        expect(missed.length / planted, missed.join('\n')).toBeLessThanOrEqual(0.03);
      },
      LOAD,
    );
  });
});
