import type { GameProfile } from '../../games/profile';
import { Kind, NO_NODE, type Node, type Tree } from '../../syntax/tree';
import { cloneDefinition } from './clone';
import { appendEntry, changeField } from './fields';
import { fieldsNamed, findDefinition, findField } from './locate';
import {
  EditRefused,
  type Addition,
  type ScriptEntry,
  type ScriptValue,
  type Splice,
  type TypedOperation,
} from './request';
import type { Source } from './source';

const word = (key: string, value: string): ScriptEntry => ({ key, value: { kind: 'identifier', value } });
const block = (key: string, entries: ScriptEntry[]): ScriptEntry => ({ key, value: { kind: 'block', entries } });
const YES: ScriptValue = { kind: 'boolean', value: true };

export function typedEdit(source: Source, operation: TypedOperation, profile: GameProfile): Splice {
  if (operation.operation === 'clone_definition') {
    return cloneDefinition(source, operation.source, operation.newSymbol, operation.overrides ?? []);
  }
  const definition = findDefinition(source, operation.target);
  switch (operation.operation) {
    case 'set_definition_field':
      return changeField(source, definition, { action: 'set', ...operation });
    case 'delete_definition_field':
      return changeField(source, definition, { action: 'delete', ...operation });
    case 'add_definition_field':
      return changeField(source, definition, { action: 'append', ...operation });
    default:
      return add(source, definition, operation, profile);
  }
}

export function describeTypedEdit(operation: TypedOperation): string {
  return operation.operation === 'clone_definition'
    ? `clone_definition ${operation.source} as ${operation.newSymbol}`
    : `${operation.operation} in ${operation.target}`;
}

function add(source: Source, definition: Node, addition: Addition, profile: GameProfile): Splice {
  const { tree } = source;
  const entry = entryFor(addition, profile);
  let { containerPath } = addition;
  if (addition.operation === 'append_trigger_condition' && !containerPath) {
    const hasTrigger = fieldsNamed(tree, definition, 'trigger').length > 0;
    if (!hasTrigger) return appendEntry(source, definition, block('trigger', [entry]));
    containerPath = ['trigger'];
  }
  if (addition.operation === 'add_event_option' && hasOption(tree, definition, addition.name)) {
    throw new EditRefused(`There is already an option named "${addition.name}". Choose another name.`);
  }
  const container = findField(tree, definition, containerPath?.map((key) => ({ key })) ?? []);
  const onOneLine = addition.operation === 'add_event_call' || addition.operation === 'add_variable_transition';
  return appendEntry(source, container, entry, onOneLine);
}

function entryFor(addition: Addition, { game, dialect }: GameProfile): ScriptEntry {
  const { vocabulary } = dialect;
  const known = <T>(words: T | undefined, action: string): T => {
    if (words !== undefined) return words;
    throw new EditRefused(`No way to ${action} is known for ${game.title}. add_definition_field writes any statement.`);
  };
  switch (addition.operation) {
    case 'add_event_call': {
      const delay = addition.days === undefined ? [] : [word('days', String(addition.days))];
      return block(vocabulary.fireEvent ?? addition.callType, [word('id', addition.eventId), ...delay]);
    }
    case 'add_event_option':
      return block('option', [word('name', addition.name), ...(addition.fields ?? [])]);
    case 'append_trigger_condition':
      return addition.condition;
    case 'instantiate_inline_script': {
      known(dialect.inlineScriptsFolder, 'call an inline script');
      const script: ScriptEntry = { key: 'script', value: { kind: 'string', value: addition.script } };
      return block('inline_script', [script, ...(addition.arguments ?? [])]);
    }
    case 'add_scripted_effect_call':
    case 'add_scripted_trigger_call':
      return addition.arguments?.length
        ? block(addition.script, addition.arguments)
        : { key: addition.script, value: YES };
    case 'add_on_action_entry':
      return addition.entry;
    case 'bind_event_target':
      return word(known(vocabulary.saveScope, 'save a scope'), addition.eventTarget);
    case 'clear_event_target':
      return word(known(vocabulary.clearScope, 'clear one local event target'), addition.eventTarget);
    case 'add_variable_transition': {
      const { transition, variable, value } = addition;
      const { effect, nameKey, valueKey } = known(vocabulary.variables?.[transition], transition.replace('_', ' a '));
      return block(effect, [word(nameKey, variable), { key: valueKey, value }]);
    }
  }
}

function hasOption(tree: Tree, event: Node, name: string): boolean {
  return fieldsNamed(tree, event, 'option').some((option) => {
    const own = tree.find(option, tree.names.id('name'), Kind.Leaf);
    return own !== NO_NODE && tree.value(own) === tree.names.id(name);
  });
}
