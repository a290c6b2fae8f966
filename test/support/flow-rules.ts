const EFFECTS = 'alias_name[effect] = alias_match_left[effect]';
const TRIGGERS = 'alias_name[trigger] = alias_match_left[trigger]';
const optional = (rule: string) => `\n## cardinality = 0..inf\n${rule}\n`;

/** Rules and dumps in the manner of Victoria 3, with all that the flow of scopes passes through. */
export const FLOW_RULES = {
  'rules/a.cwt': `
    scopes = { Country = { aliases = { country } } State = { aliases = { state } } }
    links = {
      capital = { input_scopes = country output_scope = state }
      owner = { input_scopes = state output_scope = country }
      scope = { from_data = yes prefix = scope: data_source = value[event_target] }
    }
    types = {
      type[event] = { path = "game/events"
        ## push_scope = country
        subtype[country] = { }
      }
      type[on_action] = { path = "game/common/on_actions" }
      type[scripted_effect] = { path = "game/common/scripted_effects" }
    }
    event = { ${optional(`immediate = { ${EFFECTS} }`)} ${optional('orphan = bool')} }
    on_action = {
      ${optional(`effect = { ${EFFECTS} }`)}
      ${optional(`events = { ${optional('<event>')} }`)}
      ${optional(`on_actions = { ${optional('<on_action>')} }`)}
    }
    scripted_effect = { ${EFFECTS} }
    alias[effect:<scripted_effect>] = yes
    alias[effect:<scripted_effect>] = { ${optional('scalar = scalar')} }
    alias[effect:scope_field] = { ${EFFECTS} }
    alias[effect:if] = { limit = { ${TRIGGERS} }\n${EFFECTS} }
    alias[effect:save_scope_as] = value_set[event_target]
    alias[effect:save_temporary_scope_as] = value_set[temporary_scope]
    alias[effect:trigger_event] = <event>
    alias[effect:trigger_event] = { id = <event> ${optional('days = int')} }
    alias[effect:set_flag] = value_set[country_flag]
    ## scope = country
    alias[effect:add_treasury] = int
    ## scope = state
    alias[effect:add_port] = int
    alias[effect:annex] = scope[country]
    alias[trigger:exists] = scope_field
    alias[trigger:has_flag] = value[country_flag]`,
  'rules/on_actions.log': 'on_state_pulse:\r\nFrom Code: Yes\r\nExpected Scope: state\r\n',
  'rules/event_targets.log': 'Event Targets Saved from Code:\r\n\r\nactor\r\n',
};
