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

export function typedEdit(source: Source, operation: TypedOperation): Splice {
  if (operation.operation === 'clone_definition') {
    return cloneDefinition(source, operation.source, operation.newSymbol, operation.overrides ?? []);
  }
  const definition = findDefinition(source.tree, operation.target);
  switch (operation.operation) {
    case 'set_definition_field':
      return changeField(source, definition, { action: 'set', ...operation });
    case 'delete_definition_field':
      return changeField(source, definition, { action: 'delete', ...operation });
    case 'add_definition_field':
      return changeField(source, definition, { action: 'append', ...operation });
    default:
      return add(source, definition, operation);
  }
}

export function describeTypedEdit(operation: TypedOperation): string {
  return operation.operation === 'clone_definition'
    ? `clone_definition ${operation.source} as ${operation.newSymbol}`
    : `${operation.operation} in ${operation.target}`;
}

function add(source: Source, definition: Node, addition: Addition): Splice {
  const { tree } = source;
  const entry = entryFor(addition);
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

function entryFor(addition: Addition): ScriptEntry {
  switch (addition.operation) {
    case 'add_event_call': {
      const delay = addition.days === undefined ? [] : [word('days', String(addition.days))];
      return block(addition.callType, [word('id', addition.eventId), ...delay]);
    }
    case 'add_event_option':
      return block('option', [word('name', addition.name), ...(addition.fields ?? [])]);
    case 'append_trigger_condition':
      return addition.condition;
    case 'instantiate_inline_script': {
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
      return word('save_event_target_as', addition.eventTarget);
    case 'clear_event_target':
      return word('clear_event_target', addition.eventTarget);
    case 'add_variable_transition':
      return block(addition.transition, [word('which', addition.variable), { key: 'value', value: addition.value }]);
  }
}

function hasOption(tree: Tree, event: Node, name: string): boolean {
  return fieldsNamed(tree, event, 'option').some((option) => {
    const own = tree.find(option, tree.names.id('name'), Kind.Leaf);
    return own !== NO_NODE && tree.value(own) === tree.names.id(name);
  });
}
