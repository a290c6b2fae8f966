import { z } from 'zod';
import { type Answer, ask } from '../../calls/model';
import { flag, readTool } from '../../calls/read-tool';

const number = (about: string): z.ZodNumber => z.number().describe(about);
const orZero = (about: string): z.ZodDefault<z.ZodNumber> => z.number().default(0).describe(about);

const DEFINES = [
  'sizeSlope',
  'sizeMax',
  'trackingMult',
  'evasionWeight',
  'lowHealthThreshold',
  'lowHealthWeight',
  'distanceWeight',
  'distanceWeightMin',
  'unarmedWeight',
  'starbaseWeight',
  'avoidMinShipSize',
  'avoidThreshold',
  'randomWeight',
  'currentTargetMultiplier',
  'recentTargetPenalizer',
  'maxDamageScaling',
] satisfies (keyof Answer<'targetingScores'>['defines'])[];

const input = z.object({
  attacker: z
    .object({ tracking: number('0 to 1'), sizeMultiplier: number('combat_size_multiplier') })
    .describe('The ship that chooses'),
  weapon: z
    .object({
      minDamage: z.number(),
      maxDamage: z.number(),
      accuracy: number('0 to 1'),
      tracking: number('0 to 1'),
      shieldDamage: number('A multiplier; 1 is normal'),
      armorDamage: number('A multiplier'),
      hullDamage: number('A multiplier'),
      shieldPenetration: orZero('0 to 1'),
      armorPenetration: orZero('0 to 1'),
      sizeDamageFactor: orZero('size_damage_factor'),
      targetWeights: z.record(z.string(), z.number()).default({}).describe('target_weights: a number by ship size'),
    })
    .describe("One of its weapons, with the template's values"),
  target: z
    .object({
      shipSizeId: z.string().optional().describe('Its key in targetWeights'),
      sizeMultiplier: number('combat_size_multiplier'),
      evasion: number('0 to 1'),
      distance: z.number(),
      hull: number('What it has now'),
      maxHull: number('Without it, low health does not count').optional(),
      shield: z.number(),
      armor: z.number(),
      shieldHardening: orZero('0 to 1'),
      armorHardening: orZero('0 to 1'),
      armed: z.boolean(),
      isStarbase: z.boolean().default(false),
      isCurrentMainTarget: z.boolean().default(false),
      isRecentNonLatest: flag(false, 'The attacker remembers it as a recent target'),
    })
    .describe('The candidate'),
  defines: z
    .object(Object.fromEntries(DEFINES.map((name) => [name, z.number().optional()])))
    .default({})
    .describe('Values to try in place of the loaded defines'),
  rho: orZero("The target's roll for the whole battle, 0 to 1"),
  targetWeightMultModifier: orZero("The target's ship_target_weight_mult"),
  useRandom: flag(false, 'Apply randomRoll, as the game does'),
  randomRoll: orZero('The roll of this choice, 0 to 1'),
  fleetHasHittable: flag(false, 'The enemy fleet has a ship that is easier to hit'),
  targetFocus: flag(false, 'The weapon has target_focus = spread'),
});

function shipChain({ factors, avoidance, ...ship }: Answer<'targetingScores'>['ship']): { veto: boolean } & object {
  const veto = Object.values(avoidance).every(Boolean);
  const W2 = veto ? 0 : factors.size * factors.evasion;
  const W3 = W2 * factors.distance;
  const W4 = W3 * factors.appeal;
  const W5 = W4 * factors.lowHealth * factors.unarmed * factors.starbase;
  const W6 = W5 * factors.chance;
  const steps = {
    vetoCheck: {
      evasionDeltaPositive: avoidance.evades,
      attackerSizeLargeEnough: avoidance.isLarge,
      deltaAboveThreshold: avoidance.evadesEnough,
      fleetHasHittable: avoidance.hasAlternative,
    },
    sizeCapped: ship.countedSize,
    W1: factors.size,
    shipTracking: ship.tracking,
    evasionDelta: ship.evasion,
    evasionFactor: factors.evasion,
    W2,
    distanceFactor: factors.distance,
    W3,
    targetWeight: factors.appeal,
    W4,
    lowHealthFactor: factors.lowHealth,
    unarmedFactor: factors.unarmed,
    starbaseFactor: factors.starbase,
    W5,
    randomFactor: factors.chance,
    W6,
    weight: W6,
  };
  return { veto, ...steps };
}

function weaponChain({ meanDamage, damage, factors }: Answer<'targetingScores'>['weapon'], wk: number): object {
  const sumD = damage.shield + damage.armor + damage.hull;
  const S0 = sumD * factors.hit * factors.appeal;
  const S1 = S0 * factors.kill;
  const S2 = S1 * factors.unarmed;
  return {
    p: factors.hit,
    baseDamage: meanDamage,
    damageSplit: { Ds: damage.shield, Da: damage.armor, Dh: damage.hull },
    sumD,
    S0,
    killBonus: factors.kill,
    S1,
    unarmedPenalty: factors.unarmed,
    S2,
    wk,
    score: S2 + wk,
    currentTargetMultiplier: factors.current,
    recentTargetPenalizer: factors.recent,
    final: (S2 + wk) * factors.current * factors.recent,
  };
}

export const queryTargetingWeight = readTool({
  name: 'query_targeting_weight',
  group: 'rules',
  description:
    "How a Stellaris ship (shipChain.weight) and one of its weapons (weapon.final) score a target in combat, step by step, under the game's and the mod's defines. The highest score is chosen. It gives no lines.",
  input,
  async run({ attacker, weapon, target, defines, ...battle }, context) {
    const { assumed, ...scores } = await ask(context, 'targetingScores', {
      defines,
      engagement: {
        attacker,
        weapon,
        target: {
          ...target,
          isCurrent: target.isCurrentMainTarget,
          isRecent: target.isRecentNonLatest,
          appeal: 1 + battle.rho + battle.targetWeightMultModifier,
        },
        roll: battle.useRandom ? battle.randomRoll : 0,
        hasAlternative: battle.fleetHasHittable,
        spreadsFire: battle.targetFocus,
      },
    });
    const bonus = new Map(Object.entries(weapon.targetWeights)).get(target.shipSizeId ?? '') ?? 0;
    const ship = shipChain(scores.ship);
    const notes = [
      'The formula is what cwtools-mcp documents for Stellaris 4.6, and was not tried in a running game.',
      "The two scores are never multiplied. A weapon with use_ship_main_target follows the ship's choice.",
      ...(assumed.length > 0 ? [`No loaded file sets these, so they are as in 4.6: ${assumed.join(', ')}.`] : []),
    ];
    return {
      veto: ship.veto,
      shipChain: ship,
      weapon: weaponChain(scores.weapon, bonus),
      defines: scores.defines,
      notes,
    };
  },
});
