import type { RuleFileSets } from '../../../db/engine-sets';
import type { SymbolAtPosition } from '../../../model/position';
import type { Project } from '../../../resolve/project';
import { FIELD_WORDS } from '../../../schema/field';
import { keyOf } from '../../../syntax/reading';
import type { Cursor } from './cursor';
import { Offers, plain, Rank, type Offer } from './offers';
import type { Gathered } from './script';

/** What stands in the brackets after each word. */
const IN_BRACKETS: Record<string, keyof RuleFileSets | undefined> = {
  enum: 'enum',
  value: 'value',
  value_set: 'value',
  alias: 'aliasGroup',
  alias_name: 'aliasGroup',
  alias_match_left: 'aliasGroup',
  alias_keys_field: 'aliasGroup',
  single_alias_right: 'singleAlias',
  scope: 'scope',
  event_target: 'scope',
  scope_group: 'scopeGroup',
};
const OPTIONS: Record<string, string | undefined> = {
  cardinality: '0..1 0..inf 1..inf',
  severity: 'error warning info hint',
  scope: undefined,
  push_scope: undefined,
  replace_scope: undefined,
  type_key_filter: '',
  only_if_not: '',
  starts_with: '',
  error_if_only_match: '',
};
const FLAGS = ['required', 'optional', 'primary'];
/** The keys of a block, by the head of its own key. A `[` ends those that take a name. */
const KEYS: Record<string, string | undefined> = {
  '': 'types enums values links scopes scope_groups modifiers modifier_categories localisation_commands alias[ single_alias[',
  types: 'type[',
  enums: 'enum[ complex_enum[',
  values: 'value[',
  type: 'path path_strict path_file path_extension name_field skip_root_key type_per_file starts_with unique severity should_be_used localisation modifiers subtype[',
  complex_enum: 'path path_file start_from_root name',
};

const keyword: Offer = {
  rank: Rank.Field,
  describe: (label) =>
    label.endsWith('[') ? { kind: 'keyword', snippet: `${label}$1]`, continues: true } : { kind: 'keyword' },
};

export function gatherInRules(
  project: Project,
  here: SymbolAtPosition,
  { before, inComment, key }: Cursor,
): Gathered | undefined {
  const { file, blocks } = here;
  const sets = project.sets.ruleFiles;
  const gather = (typed: string, fill: (offers: Offers) => void): Gathered => {
    const offers = new Offers(project, typed, here);
    fill(offers);
    return { offers, rest: /^[\w.]*/ };
  };
  const declared = (offers: Offers, kind: keyof RuleFileSets, rank?: Rank): void =>
    offers.indexed(sets[kind], plain('definition', kind, rank));
  const typed = /[\w.]*$/.exec(before)?.[0] ?? '';
  const lead = before.slice(0, before.length - typed.length);
  if (inComment) {
    const [isOption, name] = /^\s*##(?!#)\s*(?:(\w+)\s*=.*)?$/.exec(lead) ?? [];
    if (isOption === undefined) return undefined;
    return gather(typed, (offers) => {
      if (name === undefined) offers.words([...Object.keys(OPTIONS), ...FLAGS], keyword);
      else if (name.includes('scope')) declared(offers, 'scope');
      else if (Object.hasOwn(OPTIONS, name)) offers.words(OPTIONS[name]?.split(' ') ?? [], keyword);
    });
  }
  const tree = project.tree(file);
  const head = /(\w+)\[!?$/.exec(lead)?.[1] ?? '';
  return gather(typed, (offers) => {
    if (lead.endsWith('<')) {
      declared(offers, 'type');
      declared(offers, 'subtype', Rank.Other);
    } else if (head === 'subtype') {
      const owner = project.names.id(`${blocks.length > 0 ? keyOf(tree, blocks[0]) : ''}.`);
      project.index.eachMember(sets.subtype, (name) => {
        if (project.names.startsWith(project.names.fold(name), owner)) {
          offers.name(project.names.slice(name, project.names.length(owner)), plain('definition', 'subtype'));
        }
      });
    } else if (head !== '') {
      const kind = Object.hasOwn(IN_BRACKETS, head) ? IN_BRACKETS[head] : undefined;
      if (kind) declared(offers, kind);
      if (kind === 'value') offers.undefinedIn(sets.value, sets.value, plain('variable', 'value'));
    } else {
      const parent = blocks.length > 0 ? keyOf(tree, blocks[blocks.length - 1]).replace(/\[.*/, '') : '';
      const isStructural = key === undefined && Object.hasOwn(KEYS, parent) && blocks.length <= 2;
      const bracketed = [...Object.keys(IN_BRACKETS).filter((word) => word !== 'alias'), 'subtype'].map(
        (word) => `${word}[`,
      );
      offers.words(isStructural ? (KEYS[parent]?.split(' ') ?? []) : [...FIELD_WORDS, ...bracketed], keyword);
      if (blocks.length === 0 && key === undefined) declared(offers, 'type');
    }
  });
}
