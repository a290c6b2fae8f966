/** Stellaris's targeting scores, under the defines that the game and the mod set. */
import { whoWins } from '../../db/overrides';
import {
  shipScore,
  TARGETING_DEFINES,
  weaponScore,
  type Engagement,
  type ShipScore,
  type TargetingDefines,
  type WeaponScore,
} from '../../games/stellaris/targeting';
import { Statement } from '../../model/statement';
import type { Project } from '../../resolve/project';
import { ROOT } from '../../syntax/tree';

function loadedDefine(project: Project, define: string): number | undefined {
  const { workspace, names } = project;
  const assignments = workspace.files
    .filter((file) => file.visible && file.exists && /^common\/defines\/.*\.txt$/.test(file.key))
    .flatMap((file) => new Statement(project.script(file), ROOT).children)
    .flatMap((group) => group.all(define))
    .map(({ file, start, valueText }) => ({ file, start, value: Number.parseFloat(valueText) }))
    .filter(({ value }) => Number.isFinite(value));
  return whoWins(project, names.id(define), assignments).ranked.at(0)?.value;
}

export function targetingScores(
  project: Project,
  request: { engagement: Engagement; defines: Partial<TargetingDefines> },
): { ship: ShipScore; weapon: WeaponScore; defines: TargetingDefines; assumed: string[] } {
  const defines = { ...request.defines } as TargetingDefines;
  const assumed: string[] = [];
  for (const setting of Object.keys(TARGETING_DEFINES) as (keyof TargetingDefines)[]) {
    const [define, usual] = TARGETING_DEFINES[setting];
    const known = request.defines[setting] ?? loadedDefine(project, define);
    if (known === undefined) assumed.push(setting);
    defines[setting] = known ?? usual;
  }
  const { engagement } = request;
  return { ship: shipScore(engagement, defines), weapon: weaponScore(engagement, defines), defines, assumed };
}
