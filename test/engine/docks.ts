/** Small rules that use every way in which one file can depend on another, and helpers for comparing engines. */
import { vi } from 'vitest';
import { openEngine, type Engine } from '../../src/engine/api';
import type { LiveEngine } from '../../src/engine/live-engine';

export const DOCK_RULES = `
scopes = { Country = { aliases = { country } } Planet = { aliases = { planet } } }
links = {
  home = { input_scopes = country output_scope = planet }
  at = { from_data = yes prefix = at: data_source = <dock> output_scope = planet }
}
types = {
  type[event] = { path = "game/events" name_field = id
    ## push_scope = country
    subtype[any] = { }
  }
  type[dock] = { path = "game/common/docks" unique = yes should_be_used = yes
    subtype[armed] = { armed = yes }
    subtype[heir] = { like = <dock.armed> }
    localisation = {
      ## required
      name = "$"
      hint = "$_hint"
    }
    modifiers = { "$_speed" = any }
  }
  type[scripted_effect] = { path = "game/common/scripted_effects" }
}
enums = { complex_enum[berth] = { path = "game/common/docks" name = { berth = enum_name } } }
event = {
  ## cardinality = 0..1
  is_triggered_only = bool
  id = scalar
  ## cardinality = 0..1
  title = localisation
  alias_name[effect] = alias_match_left[effect]
}
dock = {
  ## cardinality = 0..1
  armed = bool
  ## cardinality = 0..1
  like = <dock>
  ## cardinality = 0..1
  berth = scalar
  alias_name[modifier] = alias_match_left[modifier]
  subtype[heir] = { share = int }
}
scripted_effect = { alias_name[effect] = alias_match_left[effect] }
alias[effect:<scripted_effect>] = yes
alias[effect:<scripted_effect>] = { enum[scripted_effect_params] = scalar }
alias[effect:scope_field] = { alias_name[effect] = alias_match_left[effect] }
## scope = country
alias[effect:set_flag] = value_set[flag]
alias[effect:clear_flag] = value[flag]
## scope = planet
alias[effect:build] = <dock>
alias[effect:fire] = <dock.armed>
alias[effect:inherit] = <dock.heir>
alias[effect:moor] = enum[berth]
alias[effect:call] = <event>
alias[effect:show] = filepath
`;

/** Everything that a user could notice, with no trace of the order in which names were met. */
export function stateOf(engine: Engine) {
  const state = { diagnostics: engine.allDiagnostics(), summary: engine.summary() };
  const { project } = engine as LiveEngine;
  const { names } = project;
  const rows = (list: Int32Array, width: number) =>
    Array.from(
      { length: list.length / width },
      (_, i) => `${names.text(list[i * width])} ${names.text(list[i * width + 1])} ${list[i * width + 2]}`,
    );
  const files = project.loadedFiles().map((each) => [
    each.absolute,
    {
      facts: project.summary(each).facts.map((facts) => rows(facts, 4)),
      references: rows(project.summary(each).references, 3),
    },
  ]);
  return { ...state, files: Object.fromEntries(files) };
}

/** Stamps are trusted only once the clock has moved on from them. */
export function later<T>(action: () => T): T {
  const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 10_000);
  try {
    return action();
  } finally {
    clock.mockRestore();
  }
}

export function checkOnce(plan) {
  const engine = openEngine(plan);
  const state = stateOf(engine);
  engine.saveCache();
  return { engine, state };
}
