import { readFileSync } from 'node:fs';
import { Disposable, type TextDocument, type Uri, languages, workspace } from 'vscode';
import type { Session } from '../session';
import { losslessEncoding } from './encoding';
import { type Placement, placementOf } from './placement';
import { retry } from './retry';

/** From VS Code 1.100. */
type WithEncoding = TextDocument & { encoding: string };
const openWithEncoding = workspace.openTextDocument as (uri: Uri, options: object) => Thenable<TextDocument>;

/** Gives the files of a project their language and encoding, once each, so that a later choice of the user's stands. */
export function adoptDocuments(session: Session): Disposable {
  const adopted = new WeakSet<TextDocument>();
  const adopt = (document: TextDocument): void => {
    const placement = !adopted.has(document) && placementOf(document, session);
    if (!placement) return;
    adopted.add(document);
    assignLanguage(document, placement)
      .then(() => correctEncoding(document, placement))
      .catch((error: Error) => session.log.warn(`${document.fileName}: ${error.message}`));
  };
  return Disposable.from(
    workspace.onDidOpenTextDocument(adopt),
    session.onDidChange(() => workspace.textDocuments.forEach(adopt)),
  );
}

async function assignLanguage(document: TextDocument, { language }: Placement): Promise<void> {
  if (document.languageId === 'plaintext' || language.replaces.includes(document.languageId)) {
    await languages.setTextDocumentLanguage(document, language.id);
  }
}

/** The editor guesses only for a file whose language it knew beforehand, and only from the first 64 kB. */
async function correctEncoding(document: TextDocument, { language, game }: Placement): Promise<void> {
  const current = encodingOf(document);
  // Any other encoding is one that the user configured, or that a byte order mark declares.
  if (current !== 'utf8' && current !== 'windows1252') return;
  const expected = ['paradox-localisation', 'paradox-csv'].includes(language.id)
    ? game.localisation.encoding
    : game.scriptEncoding;
  const bytes = await new Promise<Buffer>((resolve, reject) =>
    retry(() => resolve(readFileSync(document.fileName)), reject),
  );
  const encoding = losslessEncoding(bytes, expected);
  if (encoding !== current && !document.isDirty && !document.isClosed) {
    await openWithEncoding(document.uri, { encoding });
  }
}

/** Undefined where the editor does not tell. */
export function encodingOf(document: TextDocument): string | undefined {
  try {
    return (document as WithEncoding).encoding;
  } catch {
    // In 1.99 the property is a proposed API, which throws.
    return undefined;
  }
}
