/** The folders that the games of one engine share. */
import type { Layout } from '../setup/game';

export const CLAUSEWITZ_LAYOUT: Layout = {
  script: ['common', 'events', 'history'],
  scriptedTexts: [],
  callables: ['common/scripted_effects', 'common/scripted_triggers'],
  eventChains: ['events', 'common/on_actions'],
  techTrees: [],
};

export const JOMINI_LAYOUT = extended(CLAUSEWITZ_LAYOUT, {
  script: ['data_binding'],
  scriptedTexts: ['common/customizable_localization'],
  callables: ['common/scripted_modifiers', 'common/script_values'],
  eventChains: ['common/on_action', 'common/decisions'],
});

/** A layout with the folders of others added. */
export function extended(base: Layout, ...others: Partial<Layout>[]): Layout {
  const layout = { ...base };
  for (const [key, folders] of others.flatMap(Object.entries) as [keyof Layout, string[]][])
    layout[key] = [...new Set([...(layout[key] ?? []), ...folders])];
  return layout;
}
