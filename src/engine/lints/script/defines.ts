import { quote } from '../../base/quote';
import { isDeclared, nearestIn, slipIn } from '../declared-names';
import { diagnostic } from '../diagnostic';
import type { Lint } from '../lint';
import type { Statement } from '../statement';
import type { CheckView, FileView } from '../view';

const FOLDER = 'common/defines';
/** Members are written `Group|NAME`. */
const DEFINES = '{define}';
const OF_GAME = '{define of the game}';
const GROUPS = '{group of defines}';

const unknownDefine = diagnostic({
  code: 'CW353',
  severity: 'warning',
  topic: 'reference',
  explanation: "A `define:Group|NAME` names no define, or a key in the mod's defines is a slip away from the game's.",
  advice: 'Correct the name or its group.',
  examples: {
    game: 'ck3',
    invalid: 'a = { add_gold = define:NWar|COTS }',
    valid: 'a = { add_gold = define:NWar|COST }',
    beside: { 'game/common/defines/a.txt': 'NWar = { COST = 1 }' },
  },
  message: ({ name }: { name: string }) => `The game has no define ${quote(name)}`,
  subject: ({ name }) => [name],
});

const definesIn = (view: FileView): { name: string; statement: Statement }[] =>
  view.blocks.flatMap((group) =>
    group.children.map((statement) => ({ name: `${group.keyText}|${statement.keyText}`, statement })),
  );

export const defines: Lint = {
  reports: [unknownDefine],
  needsGame: true,
  facts: {
    [FOLDER](view) {
      for (const { keyText } of view.blocks) view.declare(GROUPS, keyText);
      for (const { name } of definesIn(view)) {
        view.declare(DEFINES, name);
        if (view.isOfGame) view.declare(OF_GAME, name);
      }
    },
  },
  check(view) {
    if (view.isIn(FOLDER)) checkKeys(view);
    else if (view.bytes.includes('define:')) for (const at of ['key', 'value'] as const) checkUses(view, at);
  },
};

/** Mods may add defines of their own, so only a slip is reported. */
function checkKeys(view: CheckView): void {
  if (view.overridesFile) return;
  for (const { name, statement } of definesIn(view)) {
    const slip = view.ask(isDeclared, OF_GAME, name) ? undefined : view.ask(slipIn, OF_GAME, name);
    if (slip === undefined) continue;
    const meant = slip.split('|')[1];
    const suggest = (): string | undefined => (meant === statement.keyText ? undefined : meant);
    view.report(unknownDefine, statement, { name }, { suggest });
  }
}

function checkUses(view: CheckView, at: 'key' | 'value'): void {
  for (const statement of view.root.startingWith('define:', at)) {
    const name = (at === 'key' ? statement.keyText : statement.valueText).slice('define:'.length);
    if (view.isDynamic(name) || view.ask(isDeclared, DEFINES, name)) continue;
    const nearest = view.ask(nearestIn, DEFINES, name);
    // The engine has groups of its own, in files outside the game's folder.
    if (nearest === undefined && !view.ask(isDeclared, GROUPS, name.split('|')[0])) continue;
    view.report(unknownDefine, { statement, at }, { name }, { suggest: () => nearest && `define:${nearest}` });
  }
}
