/** Whether each graphical culture finds the models that ships, structures and planets name. */
import { anyOf, quote } from '../../../base/quote';
import { diagnostic } from '../../../lints/diagnostic';
import type { Lint } from '../../../lints/lint';
import type { Statement } from '../../../lints/statement';
import type { CheckView } from '../../../lints/view';

const MAX_CULTURES_NAMED = 3;
/** The subject under which every culture is listed. */
const ALL = '{all}';

/** `cultures` are those that lack it; none of them means all. A planet's entity has no culture. */
type Missing = { entity: string; cultures?: string[] };

const missingEntity = diagnostic({
  code: 'CW233',
  severity: 'error',
  topic: 'reference',
  replaces: 'CW240',
  explanation: 'No `.asset` file defines an entity.',
  advice: "Define it in an `.asset` file, either plainly or with each graphical culture's prefix.",
  examples: {
    path: 'common/planet_classes/a.txt',
    invalid: 'pc_ice = { entity = snow }',
    valid: 'pc_ice = { entity = ice }',
    beside: { 'gfx/a.asset': 'entity = { name = ice_01_entity }' },
  },
  message: ({ entity, cultures }: Missing) => {
    const missing = `No .asset file defines the entity ${quote(entity)}`;
    if (!cultures) return `${missing} as it is or with _01_entity`;
    const more = cultures.length - MAX_CULTURES_NAMED;
    const named = more > 0 ? [...cultures.slice(0, MAX_CULTURES_NAMED), `${more} more`] : cultures;
    return `${missing} for ${anyOf(named) || 'any graphical culture'}`;
  },
  subject: ({ entity }) => [entity],
});

const culturesOf = (size: Statement): string[] =>
  size.block('graphical_culture')?.children.flatMap(({ value }) => value ?? []) ?? [];

const CHECKS: Record<string, (view: CheckView, definition: Statement) => void> = {
  'common/section_templates'(view, section) {
    const cultures = section.all('ship_size').flatMap(({ value = '' }) => view.related('shipSizeCultures', value));
    checkLeaf(view, section.leaf('entity'), [...new Set(cultures)]);
  },
  'common/ship_sizes'(view, size) {
    const leaf = size.leaf('entity');
    const isBorrowed = view.holds('shipSizeCultures', leaf?.value?.replace(/_entity$/, '') ?? '');
    const implied = leaf ? undefined : missing(view, `${size.keyText}_entity`, culturesOf(size));
    if (implied) view.report(missingEntity, size, implied);
    else if (!isBorrowed) checkLeaf(view, leaf, culturesOf(size));
  },
  'common/component_templates'(view, part) {
    if (part.leaf('hidden')?.value !== 'yes') checkLeaf(view, part.leaf('entity'));
  },
  'common/megastructures'(view, structure) {
    for (const key of ['entity', 'construction_entity']) checkLeaf(view, structure.leaf(key));
  },
  'common/planet_classes'(view, planet) {
    const statement = planet.leaf('entity');
    if (!statement?.value || ['', '_01_entity'].some((suffix) => view.holds('entity', statement.value + suffix)))
      return;
    view.report(missingEntity, { statement, at: 'value' }, { entity: statement.valueText });
  },
};

export const entities: Lint = {
  reports: [missingEntity],
  needsGame: true,
  folders: Object.keys(CHECKS),
  facts: {
    gfx(view) {
      if (view.file.key.endsWith('.asset'))
        for (const entity of view.blocks) view.relate('entity', entity.leaf('name')?.value);
    },
    'common/graphical_culture'(view) {
      for (const culture of view.blocks) {
        view.relate('cultureFallback', ALL, culture.key);
        view.relate('cultureFallback', culture.key, culture.leaf('fallback')?.value);
      }
    },
    'common/ship_sizes'(view) {
      for (const size of view.blocks) {
        view.relate('shipSizeCultures', size.key);
        view.relate('shipSizeCultures', size.key, ...culturesOf(size));
      }
    },
  },
  check(view) {
    if (view.ask((project) => project.gameLacksFilesLike('gfx'))) return;
    for (const [folder, check] of Object.entries(CHECKS)) {
      if (view.isIn(folder)) for (const definition of view.blocks) check(view, definition);
    }
  },
};

function checkLeaf(view: CheckView, statement: Statement | undefined, cultures: readonly string[] = []): void {
  const args = statement?.value && missing(view, statement.valueText, cultures);
  if (statement && args) view.report(missingEntity, { statement, at: 'value' }, args);
}

/** Each listed culture must find it. Without a list one is enough: many belong to creatures that never build it. */
function missing(view: CheckView, entity: string, listed: readonly string[]): Missing | undefined {
  const all = view.related('cultureFallback', ALL);
  if (all.length === 0 || view.holds('entity', entity)) return undefined;
  const wanted = listed.filter((culture) => all.includes(culture));
  if (wanted.length === 0)
    return all.some((culture) => finds(view, culture, entity)) ? undefined : { entity, cultures: [] };
  const cultures = wanted.filter((culture) => !finds(view, culture, entity)).sort();
  return cultures.length === 0 ? undefined : { entity, cultures };
}

function finds(view: CheckView, culture: string, entity: string): boolean {
  const chain = new Set([culture]);
  for (const each of chain) {
    if (view.holds('entity', `${each}_${entity}`)) return true;
    for (const fallback of view.related('cultureFallback', each)) chain.add(fallback);
  }
  return false;
}
