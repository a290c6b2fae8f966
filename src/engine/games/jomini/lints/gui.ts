/**
 * `.gui` files. No list of the built-in widgets and properties is published, so a word counts as built in when the
 * game's own files use it.
 */
import { quote } from '../../../base/quote';
import { isDeclared, nearestIn, slipIn, type OwnSet } from '../../../lints/declared-names';
import { diagnostic } from '../../../lints/diagnostic';
import type { Lint, TextSource } from '../../../lints/lint';
import type { CheckView, FactView } from '../../../lints/view';
import { eachGuiWord, type GuiRole } from '../../../model/gui';
import type { Span } from '../../../syntax/tree';
import { normalisePath } from '../../../vfs/path-keys';
import { checkExpressions, DATA_WORDS, isUsedByGame, malformedExpression } from './data-functions';

const TYPES = '{gui type}';
const TEMPLATES = '{gui template}';
const OF_GAME = {
  widget: '{gui key}',
  property: '{gui key}',
  template: '{gui template in use}',
  texture: '{gui texture}',
} as const;

const unknownName = diagnostic({
  code: 'CW352',
  severity: 'warning',
  topic: 'reference',
  explanation:
    'A `.gui` file names a widget type, template or texture that nothing defines, or misspells a property. It is checked only with the game.',
  advice: 'Correct its name, or define it.',
  examples: {
    path: 'gui/a.gui',
    invalid: 'widget = { using = Frmae }',
    valid: 'widget = { using = Frame }',
    beside: { 'game/gui/b.gui': 'template Frame { } widget = { using = Frame }' },
  },
  message: ({ role, name }: { role: string; name: string }) => `There is no ${role} ${quote(name)}`,
  subject: ({ name }) => [name],
});

function gather(view: FactView): void {
  if (!view.file.key.endsWith('.gui')) return;
  const { isOfGame } = view;
  const seen = new Set<string>();
  const learn = (set: OwnSet, word: string): void => {
    if (seen.size < seen.add(set + word).size) view.declare(set, word);
  };
  view.ask(eachGuiWord, view.file, (role, word, start) => {
    if (role === 'typeDefinition') view.declare(TYPES, word, start);
    else if (role === 'templateDefinition') view.declare(TEMPLATES, word, start);
    else if (!isOfGame) return;
    else if (role !== 'expression') learn(OF_GAME[role], word);
    else for (const name of word.match(/\b[A-Z]\w+/g) ?? []) learn(DATA_WORDS, name);
  });
}

export const gui: Lint = {
  reports: [unknownName],
  folders: ['gui'],
  facts: { gui: gather },
  check(view) {
    if (!view.file.key.endsWith('.gui')) return;
    const { source } = view;
    const knowsGame = view.hasGame && isDeclared(source.project, OF_GAME.widget, 'widget');
    view.ask(eachGuiWord, view.file, (role, word, start, end) => {
      if (role === 'expression') checkString(source, word, { start, end });
      else if (knowsGame && role in OF_GAME) checkName(view, role as keyof typeof OF_GAME, word, { start, end });
    });
  },
};

function checkString(source: TextSource, text: string, span: Span): void {
  if (checkExpressions(source, span) > 0 || !/^\[[A-Z]\w+[.(]/.test(text)) return;
  const isQuoteOpen = text.split("'").length % 2 === 0;
  const edits = isQuoteOpen ? undefined : [{ start: span.end, end: span.end, text: ']' }];
  source.report.add(malformedExpression, span, { expected: isQuoteOpen ? 'a closing quote' : '"]"' }, { edits });
}

function checkName(view: CheckView, role: GuiRole & keyof typeof OF_GAME, name: string, span: Span): void {
  const { source } = view;
  const { project } = source;
  const own = role === 'template' ? TEMPLATES : TYPES;
  if (role === 'texture' ? !view.lacksFile(normalisePath(name)) : isDeclared(project, own, name)) return;
  if (isUsedByGame(source, name, OF_GAME[role])) return;
  // The game leaves many a property unused, and a copy without art may lack files of the interface too.
  const isOpen = role === 'property' || (role !== 'texture' && project.gameLacksDefinitionsIn(['gui']));
  const slip = isOpen ? slipIn(project, OF_GAME[role], name) : undefined;
  if (isOpen && !slip && (role === 'property' || !slipIn(project, own, name))) return;
  const suggest = (): string | undefined =>
    role === 'texture' ? undefined : (slip ?? nearestIn(project, own, name) ?? nearestIn(project, OF_GAME[role], name));
  view.reportAt(unknownName, span, { role: role === 'widget' ? 'widget type' : role, name }, { suggest });
}
