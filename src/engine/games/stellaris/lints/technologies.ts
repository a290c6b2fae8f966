import { quote } from '../../../base/quote';
import { diagnostic } from '../../../lints/diagnostic';
import type { Lint } from '../../../lints/lint';
import { missingText } from '../../../lints/missing-texts';
import type { Statement } from '../../../lints/statement';
import type { CheckView } from '../../../lints/view';

const OWN_EFFECTS = ['prereqfor_desc', 'modifier', 'feature_flags'];
const path = 'common/technology/a.txt';
const withLeader = (fields: string): string =>
  `lasers = { area = physics weight_modifier = { research_leader = { ${fields} } } }`;

const leaderWithoutArea = diagnostic({
  code: 'CW108',
  severity: 'error',
  explanation: 'A `research_leader` block in a technology has no `area`.',
  advice: "Add the technology's `area` to it.",
  examples: { path, invalid: withLeader('has_trait = genius'), valid: withLeader('area = physics') },
  message: () => '"research_leader" needs an "area"',
  subject: ({ name }: { name: string }) => [name],
});

const leaderOfOtherArea = diagnostic({
  code: 'CW109',
  severity: 'info',
  explanation: "The `area` of a `research_leader` block is not the technology's.",
  advice: "Write the technology's area, unless the other leader is meant.",
  examples: { path, invalid: withLeader('area = society'), valid: withLeader('area = physics') },
  message: ({ own, area }: { own: string; area: string }) =>
    `This tests the leader of ${own}, but the technology belongs to ${area}`,
  subject: ({ own, area }) => [own, area],
});

const noCategory = diagnostic({
  code: 'CW110',
  severity: 'error',
  explanation: 'A technology has no category.',
  advice: 'Name one from `common/technology/category` in its `category` block.',
  examples: { path, invalid: 'lasers = { category = { } }', valid: 'lasers = { category = { particles } }' },
  message: ({ name }: { name: string }) => `The technology ${quote(name)} has no category`,
  subject: ({ name }) => [name],
});

const pointless = diagnostic({
  code: 'CW231',
  severity: 'warning',
  topic: 'reference',
  fades: true,
  explanation: 'A technology has no effect, and nothing refers to it. It is checked only with the game.',
  advice: 'Give it a `modifier`, or make it a prerequisite of something.',
  examples: { path, invalid: 'lasers = { }', valid: 'lasers = { modifier = { } }' },
  message: ({ name }: { name: string }) => `The technology ${quote(name)} has no effect, and nothing refers to it`,
  subject: ({ name }) => [name],
});

export const technologies: Lint = {
  reports: [leaderWithoutArea, leaderOfOtherArea, noCategory, pointless, missingText],
  folders: ['common/technology'],
  tracksUsesOf: ['technology'],
  check(view) {
    // The folders beneath it hold categories and tiers.
    if (view.folder !== 'common/technology/') return;
    for (const technology of view.blocks) {
      const name = technology.keyText;
      if (lacksCategory(view, technology)) view.report(noCategory, technology, { name });
      if (isPointless(view, technology)) view.report(pointless, technology, { name });
      checkLeaders(view, technology);
      checkTexts(view, technology);
    }
  },
};

function lacksCategory(view: CheckView, technology: Statement): boolean {
  const category = technology.block('category');
  if (category?.children.length || technology.mayHoldMore) return false;
  return ![technology, category].some((block) => block && view.hasMismatch('CW242', block));
}

function checkLeaders(view: CheckView, technology: Statement): void {
  const area = technology.leaf('area')?.value;
  for (const leader of technology.blocksWithin('research_leader')) {
    const statement = leader.leaf('area');
    const own = statement?.value;
    if (!statement) view.report(leaderWithoutArea, leader, { name: technology.keyText });
    else if (own && area && own !== area) view.report(leaderOfOtherArea, { statement, at: 'value' }, { own, area });
  }
}

function checkTexts(view: CheckView, technology: Statement): void {
  view.requireTexts(technology, 'key', '*', '*_desc');
  view.requireTexts(technology.leaf('gateway'), 'value', 'gateway_*');
  for (const flag of technology.block('feature_flags')?.items ?? []) {
    view.requireTexts(flag, 'value', 'feature_*', 'feature_*_desc');
  }
  for (const entry of technology.all('prereqfor_desc').flatMap((block) => block.children)) {
    for (const key of ['title', 'desc']) view.requireTexts(entry.leaf(key), 'value', '*');
  }
}

function isPointless(view: CheckView, technology: Statement): boolean {
  const type = view.type('technology');
  if (!view.hasGame || !type?.rules.length || OWN_EFFECTS.some((key) => technology.all(key).length > 0)) return false;
  const weights = [technology.leaf('weight'), technology.block('weight_modifier')?.leaf('factor')];
  if (weights.some((leaf) => Number(leaf?.value) === 0)) return false;
  // Only the mod's own references are known, and the game may well refer to a technology that the mod overrides.
  const isOverride =
    view.overridesFile || view.definers(type, technology.key).some(({ file }) => !view.isChecked(file));
  return !isOverride && !view.isUsed(type, technology.key);
}
