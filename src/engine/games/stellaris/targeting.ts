/**
 * How a ship, and each of its weapons, scores a target in combat. The two scores are separate contests.
 * The formula is the one that Aa728848's cwtools-mcp documents for Stellaris 4.6. It was not tried in a running game.
 */

/** Each setting's define, and its value in the unchanged game. */
export const TARGETING_DEFINES = {
  sizeSlope: ['COMBAT_SHIP_TARGETING_SIZE_MULT', 0.03],
  sizeMax: ['COMBAT_SHIP_TARGETING_SIZE_MAX', 10],
  trackingMult: ['COMBAT_SHIP_TARGETING_TRACKING_MULT', 2],
  evasionWeight: ['COMBAT_SHIP_EVASION_TARGETING_WEIGHT', 2],
  lowHealthThreshold: ['COMBAT_SHIP_LOW_HEALTH_THRESHOLD', 0.5],
  lowHealthWeight: ['COMBAT_SHIP_LOW_HEALTH_TARGETING_WEIGHT', 1.5],
  distanceWeight: ['COMBAT_SHIP_DISTANCE_TARGETING_WEIGHT', 0.002],
  distanceWeightMin: ['COMBAT_SHIP_DISTANCE_TARGETING_WEIGHT_MIN', 0.1],
  unarmedWeight: ['COMBAT_SHIP_UNARMED_TARGETING_WEIGHT', 0.005],
  starbaseWeight: ['COMBAT_SHIP_STARBASE_TARGETING_WEIGHT', 0.75],
  avoidMinShipSize: ['COMBAT_SHIP_EVASION_AVOID_MIN_SHIP_SIZE', 8],
  avoidThreshold: ['COMBAT_SHIP_EVASION_AVOID_THRESHOLD', 0.7],
  randomWeight: ['RANDOM_TARGETING_WEIGHT', 3],
  currentTargetMultiplier: ['SHIP_CURRENT_TARGET_MULTIPLIER', 1.1],
  recentTargetPenalizer: ['SHIP_RECENT_TARGET_PENALIZER', 0.3],
  maxDamageScaling: ['MAX_DAMAGE_SCALING', 100],
} as const;

export type TargetingDefines = Record<keyof typeof TARGETING_DEFINES, number>;

/** Chances and shares run from 0 to 1. */
export interface Engagement {
  attacker: { tracking: number; sizeMultiplier: number };
  weapon: {
    minDamage: number;
    maxDamage: number;
    accuracy: number;
    tracking: number;
    shieldDamage: number;
    armorDamage: number;
    hullDamage: number;
    shieldPenetration: number;
    armorPenetration: number;
    sizeDamageFactor: number;
  };
  target: {
    sizeMultiplier: number;
    evasion: number;
    distance: number;
    hull: number;
    maxHull?: number;
    shield: number;
    armor: number;
    shieldHardening: number;
    armorHardening: number;
    armed: boolean;
    isStarbase: boolean;
    isCurrent: boolean;
    isRecent: boolean;
    /** 1, plus its roll for the battle, plus its `ship_target_weight_mult`. */
    appeal: number;
  };
  /** The roll of this one choice. */
  roll: number;
  /** The enemy fleet has a ship that is easier to hit. */
  hasAlternative: boolean;
  /** `target_focus = spread`. */
  spreadsFire: boolean;
}

export interface ShipScore {
  countedSize: number;
  tracking: number;
  /** The evasion that tracking leaves. */
  evasion: number;
  /** When all hold, the ship passes the target over. */
  avoidance: Record<'evades' | 'isLarge' | 'evadesEnough' | 'hasAlternative', boolean>;
  /** Their product is the score. */
  factors: Record<'size' | 'evasion' | 'distance' | 'appeal' | 'lowHealth' | 'unarmed' | 'starbase' | 'chance', number>;
}

export interface WeaponScore {
  meanDamage: number;
  damage: Record<'shield' | 'armor' | 'hull', number>;
  /** The score is the damage times the first four, plus the weapon's `target_weights`, times the last two. */
  factors: Record<'hit' | 'appeal' | 'kill' | 'unarmed' | 'current' | 'recent', number>;
}

const KILL_FACTOR = 1.5;

const share = (value: number): number => Math.max(0, Math.min(value, 1));
const factorIf = (applies: boolean, factor: number): number => (applies ? factor : 1);

export function shipScore(
  { attacker, target, roll, hasAlternative }: Engagement,
  defines: TargetingDefines,
): ShipScore {
  const countedSize = Math.min(target.sizeMultiplier, defines.sizeMax);
  const tracking = attacker.tracking * defines.trackingMult;
  const evasion = target.evasion - tracking;
  const health = target.maxHull ? share(target.hull / target.maxHull) : Infinity;
  return {
    countedSize,
    tracking,
    evasion,
    avoidance: {
      evades: evasion > 0,
      isLarge: attacker.sizeMultiplier >= defines.avoidMinShipSize,
      evadesEnough: evasion >= defines.avoidThreshold,
      hasAlternative,
    },
    factors: {
      size: 1 / (1 + countedSize * defines.sizeSlope),
      evasion: 1 / (1 + Math.max(evasion, 0) * defines.evasionWeight),
      distance: Math.max(1 - target.distance * defines.distanceWeight, defines.distanceWeightMin),
      appeal: target.appeal,
      lowHealth: factorIf(health < defines.lowHealthThreshold, defines.lowHealthWeight),
      unarmed: factorIf(!target.armed, defines.unarmedWeight),
      starbase: factorIf(target.isStarbase && target.armed && !target.isCurrent, defines.starbaseWeight),
      chance: 1 + share(roll) * defines.randomWeight,
    },
  };
}

export function weaponScore({ weapon, target, spreadsFire }: Engagement, defines: TargetingDefines): WeaponScore {
  const meanDamage = (weapon.minDamage + weapon.maxDamage) / 2;
  const size = Math.max(1, Math.min(target.sizeMultiplier, defines.maxDamageScaling));
  let left = meanDamage * (1 + size * Math.max(weapon.sizeDamageFactor, 0));
  // All that strikes a layer counts for the score, although the layer stops no more than it has.
  const strike = (points: number, penetration: number): number => {
    const struck = points > 0 ? left * (1 - share(penetration)) : 0;
    left -= Math.min(struck, points);
    return struck;
  };
  const shield = weapon.shieldDamage * strike(target.shield, weapon.shieldPenetration - target.shieldHardening);
  const armor = weapon.armorDamage * strike(target.armor, weapon.armorPenetration - target.armorHardening);
  const hull = weapon.hullDamage * left;
  return {
    meanDamage,
    damage: { shield, armor, hull },
    factors: {
      hit: share(weapon.accuracy - share(target.evasion - weapon.tracking)),
      appeal: target.appeal,
      kill: factorIf(hull >= target.hull, KILL_FACTOR),
      unarmed: factorIf(!target.armed, defines.unarmedWeight),
      current: factorIf(target.isCurrent && !spreadsFire, defines.currentTargetMultiplier),
      recent: factorIf(target.isRecent && spreadsFire, defines.recentTargetPenalizer),
    },
  };
}
