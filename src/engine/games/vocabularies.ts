/** The words that the games of one engine share. */
import type { Vocabulary } from '../schema/vocabulary';

export const CLAUSEWITZ_WORDS: Vocabulary = {
  namespaceKey: 'namespace',
  pollsEvents: true,
  widestRange: 'world',
  saveScope: 'save_event_target_as',
  savedScopes: ['value[event_target]', 'value[global_event_target]', 'value[persistent_event_target]'],
  variables: {
    set_variable: { effect: 'set_variable', nameKey: 'which', valueKey: 'value' },
    change_variable: { effect: 'change_variable', nameKey: 'which', valueKey: 'value' },
    multiply_variable: { effect: 'multiply_variable', nameKey: 'which', valueKey: 'value' },
    divide_variable: { effect: 'divide_variable', nameKey: 'which', valueKey: 'value' },
  },
};

const SCRIPT_VALUES = ['<script_value>', 'enum[static_values]'];
const SAVED_SCOPES = ['value[event_target]', 'value[temporary_scope]'];

export const JOMINI_WORDS: Vocabulary = {
  namespaceKey: 'namespace',
  fireEvent: 'trigger_event',
  pollsEvents: false,
  widestRange: 'world',
  saveScope: 'save_scope_as',
  clearScope: 'clear_saved_scope',
  savedScopes: SAVED_SCOPES,
  variables: {
    set_variable: { effect: 'set_variable', nameKey: 'name', valueKey: 'value' },
    change_variable: { effect: 'change_variable', nameKey: 'name', valueKey: 'add' },
    multiply_variable: { effect: 'change_variable', nameKey: 'name', valueKey: 'multiply' },
    divide_variable: { effect: 'change_variable', nameKey: 'name', valueKey: 'divide' },
  },
  commandArguments: {
    Var: ['value[variable]'],
    GetVariable: ['value[variable]'],
    GetLocalVariable: ['value[local_variable]'],
    GetGlobalVariable: ['value[global_variable]'],
    ScriptValue: SCRIPT_VALUES,
    GetScriptValueDesc: SCRIPT_VALUES,
    GetScriptedGui: ['<scripted_gui>'],
    // As in `SCOPE.sCountry('rival')`.
    's*': SAVED_SCOPES,
  },
};
