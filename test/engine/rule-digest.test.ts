import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openEngine, type ProjectPlan } from '../../src/engine/api';
import { Phase } from '../../src/engine/db/summary';
import type { LiveEngine } from '../../src/engine/live-engine';
import { corpus, hasCorpus } from '../support/corpus';
import { engineOn } from '../support/engine';
import { DOCK_RULES, later } from './docks';

/** All that the rules say at their top level, with every alias and type compiled. */
function describeRules({ project }: LiveEngine) {
  const { rules, names } = project;
  // This asks for a few sets and groups, which rules need not have.
  void [project.matcher(Phase.Check), rules.scriptBlocks];
  const place = (source) => source && `${source.file.path}:${source.node}`;
  const rule = ({ key, value, source, bodySource, usually, ...plain }) =>
    JSON.stringify([key.text, value.text, place(source), place(bodySource), usually?.text, { ...plain, compiled: 0 }]);
  const link = ({ data, source, ...plain }) => JSON.stringify([data?.text, place(source), plain]);
  return {
    sets: rules.sets.all().map(({ label, declared, fixed }) => `${label} ${declared} ${fixed.size}`),
    groups: Array.from(rules.compiler.groups.values(), ({ name, literals, patterns }) => [
      name,
      Array.from(literals, ([key, { all }]) => names.text(key) + all.map(rule).join()),
      patterns.map(rule),
    ]),
    types: rules.types.map((type) => type.name + type.rules.map(rule).join()),
    links: [...rules.links.named.values(), ...rules.links.byPrefix.values()].flat().map(link),
    sections: Array.from(rules.sections, ([key, sources]) => key + sources.map(place).join()),
    scopes: rules.scopes.all,
    writingKeys: rules.writingKeys,
    documentation: rules.documentation,
    logFiles: rules.logFiles,
  };
}

function loadTwice(files: Record<string, string>, plan: Partial<ProjectPlan> = {}) {
  const { engine, folder } = engineOn({ 'events/a.txt': '', ...files }, plan);
  const load = () =>
    later(() => {
      const opened = openEngine({ ...engine.plan, cacheFolder: join(folder, 'cache') }) as LiveEngine;
      while (!opened.work(1000));
      opened.saveCache();
      const isRestored = new Set(opened.project.rules.files.map(({ tree }) => tree.nodes.buffer)).size === 1;
      return { isRestored, rules: describeRules(opened) };
    });
  return [load(), load()];
}

test('rules from the cache are those that were read, with what the game taught', () => {
  const [fresh, cached] = loadTwice({
    'rules/a.cwt': DOCK_RULES,
    'game/events/game.txt': 'country_event = { id = g.1 is_triggered_only = yes levy_tolls = 5 levy_tolls = 7 }',
  });
  expect(JSON.stringify(fresh.rules.sections)).toContain('learned.cwt');
  expect(cached).toEqual({ isRestored: true, rules: fresh.rules });
});

test.skipIf(!hasCorpus).each([
  ['ck3', 'rules-ck3'],
  ['vic3', 'rules-vic3'],
  ['hoi4', 'rules-hoi4'],
  ['stellaris', 'rules-stellaris-aa'],
  ['eu4', 'rules-eu4'],
] as const)("so are the community's rules for %s", (game, rules) => {
  const [fresh, cached] = loadTwice({}, { game, rulesFolder: corpus(rules) });
  expect(fresh.isRestored).toBe(false);
  expect(cached).toEqual({ isRestored: true, rules: fresh.rules });
});
