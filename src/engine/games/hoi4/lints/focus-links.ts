/** The links between the focuses of one file. */
import { quote } from '../../../base/quote';
import { diagnostic } from '../../../lints/diagnostic';
import type { Lint } from '../../../lints/lint';
import { idsIn, prerequisiteCircles, type TreeNode } from '../../../lints/script/prerequisite-circles';
import type { Statement } from '../../../lints/statement';
import type { CheckView, FileView } from '../../../lints/view';

const FOLDER = 'common/national_focus';

interface Focus extends TreeNode {
  name: string;
  body: Statement;
  excludes: string[];
}

const path = `${FOLDER}/a.txt`;
const tree = (...bodies: string[]): string =>
  `focus_tree = { ${bodies.map((body, i) => `focus = { id = ${'abc'[i]} ${body} }`).join(' ')} }`;
const excluding = (id: string): string => `mutually_exclusive = { focus = ${id} }`;

const impossible = diagnostic({
  code: 'CW338',
  severity: 'warning',
  explanation: 'A focus needs two focuses that exclude each other, or one that it excludes itself.',
  advice: 'To need either of two focuses, name both in one `prerequisite` block.',
  examples: {
    path,
    invalid: tree(excluding('b'), excluding('a'), 'prerequisite = { focus = a } prerequisite = { focus = b }'),
    valid: tree(excluding('b'), excluding('a'), 'prerequisite = { focus = a focus = b }'),
  },
  message: ({ name, one, other }: { name: string; one: string; other: string }) =>
    `Taking ${quote(name)} needs both ${quote(one)} and ${quote(other)}, which exclude each other`,
  subject: ({ name }) => [name],
});

const oneSided = diagnostic({
  code: 'CW339',
  severity: 'warning',
  explanation: 'A focus excludes another, which does not exclude it in turn.',
  advice: 'Add `mutually_exclusive` to the other focus too.',
  examples: { path, invalid: tree(excluding('b'), ''), valid: tree(excluding('b'), excluding('a')) },
  message: ({ name, other }: { name: string; other: string }) =>
    `${quote(other)} does not exclude ${quote(name)} in turn, so both can be taken`,
  subject: ({ name, other }) => [name, other],
  editsTitle: ({ name, other }) => `Make ${quote(other)} exclude ${quote(name)}`,
});

const laterAnchor = diagnostic({
  code: 'CW340',
  severity: 'error',
  explanation: 'A `relative_position_id` names the focus itself, or one that the game has not read yet.',
  advice: 'Move the focus below the one that it is placed by.',
  examples: { path, invalid: tree('relative_position_id = b', ''), valid: tree('', 'relative_position_id = a') },
  message: ({ anchor }: { anchor: string }) => `${quote(anchor)} must be defined before a focus that is placed by it`,
  subject: ({ anchor }) => [anchor],
});

function focusesOf(view: FileView): Focus[] {
  const bodies = view.blocks.flatMap((block) => (block.is('shared_focus', 'joint_focus') ? block : block.all('focus')));
  return bodies.flatMap((body) => {
    const statement = body.leaf('id');
    if (!statement?.value) return [];
    const needs = body.all('prerequisite').map((group) => idsIn([group]));
    const excludes = idsIn(body.all('mutually_exclusive'));
    return {
      id: statement.value,
      name: statement.valueText,
      target: { statement, at: 'value' },
      body,
      needs,
      excludes,
    };
  });
}

export const focusCircles = prerequisiteCircles(FOLDER, focusesOf);

export const focusLinks: Lint = {
  reports: [impossible, oneSided, laterAnchor],
  folders: [FOLDER],
  check(view) {
    const focuses = focusesOf(view);
    const byId = new Map(focuses.toReversed().map((focus) => [focus.id, focus]));
    for (const focus of focuses) {
      checkAnchor(view, focus, byId);
      checkExclusions(view, focus, byId);
      checkNeeds(view, focus, byId);
    }
  },
};

function checkAnchor(view: CheckView, { body }: Focus, byId: Map<string, Focus>): void {
  const statement = body.leaf('relative_position_id');
  const anchor = byId.get(statement?.value ?? '');
  // Shared focuses are read before any tree.
  if (!statement || !anchor || anchor.body.node < body.node || (body.is('focus') && !anchor.body.is('focus'))) return;
  view.report(laterAnchor, { statement, at: 'value' }, { anchor: anchor.name });
}

function checkExclusions(view: CheckView, { id, name, body }: Focus, byId: Map<string, Focus>): void {
  for (const statement of body.all('mutually_exclusive').flatMap(({ items }) => items)) {
    const other = byId.get(statement.value ?? '');
    if (!other || other.excludes.includes(id)) continue;
    const { end } = (other.body.leaf('id') as Statement).span;
    const edits = [{ start: end, end, text: ` ${excluding(name)}` }];
    view.report(oneSided, { statement, at: 'value' }, { name, other: other.name }, { edits });
  }
}

/** The ancestors that a focus cannot do without are searched this far. */
const MAX_ANCESTORS = 100;

/** Reports only the focus at which the two lines meet, and not all that follow it. */
function checkNeeds(view: CheckView, focus: Focus, byId: Map<string, Focus>): void {
  const soleNeeds = (id: string): string[] => byId.get(id)?.needs.flatMap((ids) => (ids.length === 1 ? ids : [])) ?? [];
  const parents = soleNeeds(focus.id);
  if (parents.length < 2 && focus.excludes.length === 0) return;
  const lines = parents.map((parent) => {
    const line = new Set([parent]);
    for (const id of line) if (line.size < MAX_ANCESTORS) for (const next of soleNeeds(id)) line.add(next);
    return line;
  });
  lines.push(new Set([focus.id]));
  for (const one of lines.flatMap((line) => [...line]).flatMap((id) => byId.get(id) ?? [])) {
    const other = one.excludes.find(
      (id) => lines.some((line) => line.has(id)) && !lines.some((line) => line.has(id) && line.has(one.id)),
    );
    if (other === undefined) continue;
    const args = { name: focus.name, one: one.name, other: byId.get(other)?.name ?? other };
    return view.report(impossible, focus.target, args);
  }
}
