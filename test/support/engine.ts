import { relative } from 'node:path';
import { openEngine, type Engine, type ProjectPlan } from '../../src/engine/api';
import { tempFolder } from './files';
import { planFor } from './plan';

/** An engine on a tiny mod. Files under `rules/` are its rules, and those under `game/` a base game beneath it. */
export function engineOn(files: Record<string, string | Uint8Array>, plan: Partial<ProjectPlan> = {}) {
  const place = (path: string) => (/^(rules|game)\//.test(path) ? path : `mod/${path}`);
  const folder = tempFolder(Object.fromEntries(Object.entries(files).map(([path, text]) => [place(path), text])));
  const has = (prefix: string) => Object.keys(files).some((path) => path.startsWith(prefix));
  const root = `${folder}/mod`;
  const { layers } = planFor(root);
  const game = {
    root: `${folder}/game`,
    name: 'game',
    origin: 'vanilla' as const,
    replacePaths: [],
    followsAllLinks: true,
  };
  const engine = openEngine(
    planFor(root, {
      rulesFolder: has('rules/') ? `${folder}/rules` : undefined,
      layers: has('game/') ? [game, ...layers] : layers,
      closedWorld: has('game/'),
      ...plan,
    }),
  );
  return { engine, root, folder, problems: () => problemsOf(engine, root) };
}

/** Small mods use little of what they define, so the hint about that is left to its own tests. */
export const isFault = ({ code }: { code?: string | number }) => code !== 'CW310';

/** Each diagnostic as `path:line code`, lines from 1. */
export function problemsOf(engine: Engine, root: string) {
  return engine
    .allDiagnostics()
    .flatMap(({ file, diagnostics }) =>
      diagnostics
        .filter(isFault)
        .map((d) => `${relative(root, file).replaceAll('\\', '/')}:${d.range.start.line + 1} ${d.code}`),
    );
}
