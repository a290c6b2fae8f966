import { Lines } from '../../base/lines';
import { Kind, ROOT } from '../../syntax/tree';
import { isLocalisation, syntaxOfText, type PlainText } from '../plain-text';

export interface Fold {
  startLine: number;
  endLine: number;
  kind?: 'comment' | 'region';
}

/** As many as editors show. */
const MOST_FOLDS = 5000;
const COMMENT_LINE = /^[ \t]*#[ \t]*((?:end)?region\b)?/gm;

/** The line that closes a block stays visible. Over the limit, the shortest folds are left out. */
export function foldsOfText(text: PlainText): Fold[] {
  const syntax = isLocalisation(text) || !/[{[]/.test(text.text) ? undefined : syntaxOfText(text);
  const lines = syntax?.lines ?? new Lines(Buffer.from(text.text), 'utf8');
  const folds: Fold[] = [];
  const add = (startLine: number, endLine: number, kind?: Fold['kind']): void => {
    if (endLine > startLine) folds.push({ startLine, endLine, kind });
  };
  if (syntax?.kind === 'script' || syntax?.kind === 'rules') {
    const { tree } = syntax;
    const sections: number[] = [];
    for (const node of tree.descendants(ROOT)) {
      if (tree.kind(node) === Kind.SectionStart) sections.push(tree.start(node));
      const start = tree.hasBody(node)
        ? tree.start(node)
        : tree.kind(node) === Kind.SectionEnd
          ? sections.pop()
          : undefined;
      if (start !== undefined) add(lines.lineAt(start), lines.lineAt(tree.end(node) - 1) - 1);
    }
  }
  const regions: number[] = [];
  let [first, last] = [-2, -2];
  for (const { index, 1: marker } of lines.bytes.toString('latin1').matchAll(COMMENT_LINE)) {
    const line = lines.lineAt(index);
    if (marker === 'region') regions.push(line);
    else if (marker) add(regions.pop() ?? line, line, 'region');
    else if (line === last + 1) last = line;
    else {
      add(first, last, 'comment');
      first = last = line;
    }
  }
  add(first, last, 'comment');
  if (folds.length > MOST_FOLDS)
    folds.sort((a, b) => b.endLine - b.startLine - (a.endLine - a.startLine)).length = MOST_FOLDS;
  return folds.sort((a, b) => a.startLine - b.startLine);
}
