import { quote } from '../../base/quote';
import { diagnostic } from '../diagnostic';
import type { Lint } from '../lint';

const strayWord = diagnostic({
  code: 'CW370',
  severity: 'warning',
  topic: 'syntax',
  explanation: 'Words stand on their own between the definitions of a file, as when a comment lacks its `#`.',
  advice: 'Make them a comment, or remove them.',
  examples: { invalid: 'a = { }\nPays the ferry\nb = { }', valid: 'a = { }\n# Pays the ferry\nb = { }' },
  message: ({ word }: { word: string }) => `${quote(word)} stands outside every definition`,
  subject: ({ word }) => [word],
  editsTitle: () => 'Make it a comment',
});

export const strayWords: Lint = {
  reports: [strayWord],
  folders: ['common', 'events', 'decisions', 'missions'],
  check(view) {
    // In a file that is one definition, the rules judge these. After a syntax error they only follow from it.
    const isJudged = view.ask(
      (project) =>
        project.tree(view.file).problems.length > 0 ||
        project.instances(view.file).every(({ node }) => node === view.root.node),
    );
    let isInRun = false;
    for (const statement of isJudged ? [] : view.root.children) {
      const { valueText: word, span, next } = statement;
      const isStray = !statement.isBlock && !statement.isLeaf && !next?.hasPrefix && /^[a-z]/i.test(word);
      if (isStray && !isInRun && !view.isExpanded(statement) && !view.isDynamic(word)) {
        // The comment must not swallow a definition on the same line.
        const isAlone = /^[^\r\n={}]*(\r|\n|$)/.test(view.bytes.toString('latin1', span.start, span.start + 1000));
        const edits = isAlone ? [{ start: span.start, end: span.start, text: '# ' }] : undefined;
        view.report(strayWord, { statement, at: 'value' }, { word }, { edits });
      }
      isInRun = isStray || (isInRun && !statement.isBlock && !statement.isLeaf);
    }
  },
};
