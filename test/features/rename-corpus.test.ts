import { describe, expect, test } from 'vitest';
import { openEngine, type GameId } from '../../src/engine/api';
import type { LiveEngine } from '../../src/engine/live-engine';
import { corpus, hasCorpus } from '../support/corpus';
import { planFor } from '../support/plan';
import { renameMany } from '../support/renaming';

describe.skipIf(!hasCorpus)('rename in real mods', () => {
  test.each([['ck3'], ['vic3'], ['hoi4'], ['stellaris', 'stellaris-aa']])(
    'leaves no use of 150 names behind in silence, in %s',
    (game, rules = game) => {
      const root = corpus(`mod-${game}-small`);
      const engine = openEngine(planFor(root, { game: game as GameId, rulesFolder: corpus(`rules-${rules}`) }));
      const { renamed, kinds, sure, doubtful, left } = renameMany(engine as LiveEngine, root, 150, 1);
      expect(left).toEqual([]);
      expect(renamed).toBeGreaterThan(140);
      expect(kinds).toBeGreaterThan(20);
      expect(doubtful).toBeLessThan(sure / 2);
    },
  );
});
