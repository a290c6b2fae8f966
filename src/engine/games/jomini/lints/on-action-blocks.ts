import { quote } from '../../../base/quote';
import { diagnostic } from '../../../lints/diagnostic';
import type { Lint } from '../../../lints/lint';
import type { Statement } from '../../../lints/statement';
import type { FactView, FileView } from '../../../lints/view';

const FOLDERS = ['common/on_action', 'common/on_actions'];
const FILES_WITH_BLOCK = 'onActionBlockFiles';

const secondBlock = diagnostic({
  code: 'CW333',
  severity: 'warning',
  explanation: 'An on_action gets a second `effect` or `trigger`. Its lists add up, but of these the game keeps one.',
  advice: 'Put the block in an on_action of your own, and name that in `on_actions = { }` here.',
  examples: {
    path: 'common/on_action/a.txt',
    invalid: 'on_birth = { effect = { } }',
    valid: 'on_birth = { on_actions = { mine } } mine = { effect = { } }',
    beside: { 'common/on_action/b.txt': 'on_birth = { effect = { } }' },
  },
  message: ({ name, key, path }: { name: string; key: string; path?: string }) =>
    `${quote(name)} already has ${quote(key)} in ${path ?? 'this file'}, and the game keeps only one of the two`,
  subject: ({ name, key }) => [name, key],
});

const singleBlocks = (view: FileView): { name: string; block: Statement; id: string }[] =>
  view.blocks.flatMap((onAction) =>
    onAction.children
      .filter((child) => child.isBlock && child.is('effect', 'trigger'))
      .map((block) => ({ name: onAction.keyText, block, id: `${onAction.key} ${block.key}` })),
  );

function gather(view: FactView): void {
  for (const { id } of singleBlocks(view)) view.relate(FILES_WITH_BLOCK, id, view.file.key);
}

export const onActionBlocks: Lint = {
  reports: [secondBlock],
  folders: FOLDERS,
  facts: Object.fromEntries(FOLDERS.map((folder) => [folder, gather])),
  check(view) {
    const seen = new Set<string>();
    for (const { name, block, id } of singleBlocks(view)) {
      const path = view.related(FILES_WITH_BLOCK, id).find((key) => key !== view.file.key);
      if (path !== undefined || seen.has(id)) view.report(secondBlock, block, { name, key: block.key, path });
      seen.add(id);
    }
  },
};
