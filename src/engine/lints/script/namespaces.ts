import { distance } from 'fastest-levenshtein';
import { isTypo } from '../../base/nearest';
import { quote } from '../../base/quote';
import { diagnostic } from '../diagnostic';
import type { Lint } from '../lint';
import type { Statement } from '../statement';
import type { FileView } from '../view';

const undeclaredNamespace = diagnostic({
  code: 'CW305',
  severity: 'error',
  topic: 'reference',
  explanation:
    "No file declares the namespace that an event's id starts with, so the game never finds the event. Without the game, a warning for a slip of one that the file declares.",
  advice: 'Declare the namespace at the top of the file, or correct the id.',
  examples: {
    path: 'events/a.txt',
    invalid: 'namespace = ferry\nevent = { id = fery.1 }',
    valid: 'namespace = ferry\nevent = { id = ferry.1 }',
  },
  message: ({ namespace }: { namespace: string }) => `No file declares the namespace ${quote(namespace)}`,
  subject: ({ namespace }) => [namespace],
  editsTitle: ({ namespace }) => `Declare the namespace ${quote(namespace)}`,
});

const keywordOf = (view: FileView): string | undefined => view.ask(({ dialect }) => dialect.vocabulary.namespaceKey);
const declarations = (view: FileView): Statement[] => view.root.all(keywordOf(view) ?? 'namespace');

export const namespaces: Lint = {
  reports: [undeclaredNamespace],
  definitionsOf: ['event'],
  facts: {
    events(view) {
      for (const { value } of declarations(view)) view.relate('namespace', value);
      if (declarations(view).length > 0) view.relate('declared', 'namespace');
    },
  },
  check(view, { definitions }) {
    const keyword = keywordOf(view);
    // Where nothing declares one, the game's own events are not loaded, and they may declare any.
    if (keyword === undefined || !view.holds('declared', 'namespace')) return;
    const told = new Set<string>();
    for (const definition of definitions) {
      const namespace = /^(.+)\.\d+$/.exec(definition.name)?.[1];
      if (namespace === undefined || told.has(namespace) || view.isExpanded(definition.body)) continue;
      if ([namespace, namespace.split('.')[0]].some((each) => view.holds('namespace', each))) continue;
      told.add(namespace);
      const isSlip = ({ value: text = '' }: Statement): boolean =>
        text.length > 4 && isTypo(namespace.toLowerCase(), { text, distance: distance(namespace.toLowerCase(), text) });
      if (!view.hasGame && !declarations(view).some(isSlip)) continue;
      const { start } = (view.root.children.find((each) => !view.isExpanded(each)) ?? definition.body).span;
      const lineEnd = view.ask(({ workspace }) =>
        workspace.content(view.file).bytes.includes('\r\n') ? '\r\n' : '\n',
      );
      const edits = [{ start, end: start, text: `${keyword} = ${namespace}${lineEnd}` }];
      view.report(
        undeclaredNamespace,
        definition,
        { namespace },
        { edits, severity: view.hasGame ? 'error' : 'warning' },
      );
    }
  },
};
