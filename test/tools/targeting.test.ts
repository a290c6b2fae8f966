import { expect, test } from 'vitest';
import { exampleMod, served } from '../support/bridge';
import { writeFiles } from '../support/files';

const weapon = {
  minDamage: 100,
  maxDamage: 300,
  accuracy: 0.9,
  tracking: 0.1,
  shieldDamage: 0.5,
  armorDamage: 2,
  hullDamage: 1,
};
const target = {
  sizeMultiplier: 5,
  evasion: 0.6,
  distance: 100,
  hull: 40,
  maxHull: 100,
  shield: 50,
  armor: 100,
  armed: true,
};
const near = (value: number) => expect.closeTo(value, 9);

test("a target's scores follow the formula and the mod's defines", async () => {
  const { tool, mod } = await served(exampleMod());
  const scores = async (change = {}) =>
    (
      await tool('query_targeting_weight', {
        attacker: { tracking: 0.05, sizeMultiplier: 8 },
        weapon,
        target,
        ...change,
      })
    ).data;

  // Size 1/1.15, evasion 1/2, distance 0.8 and low health 1.5. The layers are struck by 200, 150 and 50, with 40% hits.
  expect(await scores()).toMatchObject({
    veto: false,
    shipChain: { W1: near(1 / 1.15), weight: near(0.6 / 1.15) },
    weapon: { damageSplit: { Ds: 100, Da: 300, Dh: 50 }, killBonus: 1.5, final: near(450 * 0.4 * 1.5) },
  });
  expect(
    await scores({
      weapon: { ...weapon, targetWeights: { station: 30 } },
      target: { ...target, shipSizeId: 'station', isStarbase: true, isRecentNonLatest: true },
      targetFocus: true,
      rho: 0.5,
      targetWeightMultModifier: 0.5,
      useRandom: true,
      randomRoll: 1,
    }),
  ).toMatchObject({
    shipChain: { weight: near((0.6 / 1.15) * 2 * 0.75 * 4) },
    weapon: { final: near((270 * 2 + 30) * 0.3) },
  });
  expect(await scores({ target: { ...target, evasion: 0.9 }, fleetHasHittable: true })).toMatchObject({
    veto: true,
    shipChain: { weight: 0 },
  });

  writeFiles(mod, {
    'common/defines/a.txt': 'NCombat = { COMBAT_SHIP_TARGETING_SIZE_MULT = 0.1 }',
    'common/defines/b.txt': 'NCombat = { COMBAT_SHIP_TARGETING_SIZE_MULT = 0.2 }',
  });
  expect((await scores()).shipChain.W1).toBe(0.5);
  expect((await scores({ defines: { sizeSlope: 0 } })).shipChain.W1).toBe(1);
});
