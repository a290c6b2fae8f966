import type { ProjectPlan } from '../../src/engine/api';

export function planFor(root: string, plan: Partial<ProjectPlan> = {}): ProjectPlan {
  return {
    game: 'stellaris',
    layers: [{ root, name: 'mod', origin: 'workspace', replacePaths: [] }],
    closedWorld: false,
    ...plan,
    settings: {
      languages: ['english'],
      ignoredCodes: [],
      ignoredFiles: [],
      ignorePatterns: [],
      reportVanilla: false,
      maxFileBytes: 32 * 2 ** 20,
      ...plan.settings,
    },
  };
}
