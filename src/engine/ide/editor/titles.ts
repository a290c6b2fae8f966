import type { Project } from '../../resolve/project';
import { NO_NAME, type Name } from '../../base/names';
import { Kind, NO_NODE } from '../../syntax/tree';
import { definingFacts } from '../../model/definitions';
import { enclosingDefinition } from '../../model/spot';
import type { SymbolId } from '../../model/symbol';
import { textsOf } from '../../model/texts';

const TITLE_FIELDS = ['title', 'name'];

/** The keys whose texts the game shows for a symbol, its title first. */
export function shownKeys(project: Project, symbol: SymbolId): Name[] {
  const { names, rules, sets } = project;
  if (symbol.set === sets.localisationKey) return [symbol.name];
  const type = rules.typeOfSet.get(symbol.set);
  if (!type) return [];
  const entries = [...type.localisation].sort((a, b) => Number(b.primary) - Number(a.primary));
  const valueOf = (field: Name): Name => {
    const [fact] = definingFacts(project, symbol);
    const instance = fact && enclosingDefinition(project, fact.file, fact.start)?.instance;
    const tree = instance && project.script(fact.file).tree;
    const leaf = tree ? tree.find(instance.node, field, Kind.Leaf) : NO_NODE;
    return tree && leaf !== NO_NODE ? tree.valueSpelling(leaf) : NO_NAME;
  };
  const keys = entries.map(({ field, prefix, suffix }) =>
    field === undefined ? names.join(prefix, symbol.name, suffix) : valueOf(field),
  );
  if (keys.length === 0 && type.name === 'event') keys.push(...TITLE_FIELDS.map((field) => valueOf(names.id(field))));
  return [...new Set(keys)].filter((key) => key !== NO_NAME);
}

/** A text as a player reads it: with other texts filled in, and without colours and icons. */
export function plainWords(project: Project, text: string, depth: number = 0): string {
  return text
    .replace(/\$([\w.-]+)(\|[^$\s]*)?\$/g, (whole, key: string) => {
      const [expanded] = depth < 2 ? textsOf(project, project.names.spelling(key), 1) : [];
      return expanded ? plainWords(project, expanded.text.slice(0, 200), depth + 1) : whole;
    })
    .replace(/§.|£[\w|]+£?|#!|#[a-zA-Z][\w;:]* /g, '')
    .replace(/(\\n|\s)+/g, ' ')
    .trim();
}
