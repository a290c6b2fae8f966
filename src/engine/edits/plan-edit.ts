import { GAMES } from '../games/catalogue';
import type { Game } from '../games/game';
import { encodingOf, refuseUtf16 } from './file-encoding';
import { localise } from './localise';
import { replaceText } from './replace';
import { EditRefused, type Edit, type EditOutcome, type EditPlan, type EditRequest, type Splice } from './request';
import { BOM_BYTES, Source } from './source';
import { describeTypedEdit, typedEdit } from './typed';

/** Works out an agent's edit as splices of the given bytes. It reads no file and needs nothing from the project. */
export function planEdit(_project: unknown, { game: id, edit, base64, savedBase64 }: EditRequest): EditOutcome {
  const game = GAMES[id];
  const bytes = Buffer.from(base64, 'base64');
  const isBuffer = savedBase64 !== undefined;
  const saved = isBuffer ? Buffer.from(savedBase64, 'base64') : bytes;
  const savedAs = encodingOf(saved, edit.kind === 'localise' ? game.localisation.encoding : game.scriptEncoding);
  const encoding = savedAs ?? 'utf8';
  try {
    refuseUtf16(bytes);
    return {
      encoding,
      ...plan(new Source(bytes, { encoding: isBuffer ? 'utf8' : encoding, savedAs, isBuffer }), edit, game),
    };
  } catch (error) {
    if (!(error instanceof EditRefused)) throw error;
    return { encoding, refused: { code: error.code, message: error.message } };
  }
}

function plan(source: Source, edit: Edit, game: Game): EditPlan {
  const rawText = (splice: Splice, summary: string): EditPlan => {
    const syntaxErrorsAdded = source.edited(splice).tree.problems.length - source.tree.problems.length;
    return { splices: [splice], summary, syntaxErrorsAdded };
  };
  switch (edit.kind) {
    case 'typed':
      return { splices: [typedEdit(source, edit.operation)], summary: describeTypedEdit(edit.operation) };
    case 'localise':
      return localise(source, edit, game);
    case 'replace':
      return rawText(replaceText(source, edit.oldString, edit.newString), `Replace "${excerpt(edit.oldString)}"`);
    case 'create': {
      const text = edit.content.replace(/^\uFEFF/, '');
      const hasBom = game.scriptBom || (text !== edit.content && game.scriptEncoding === 'utf8');
      return rawText({ start: 0, end: 0, bytes: (hasBom ? BOM_BYTES : '') + source.encode(text) }, 'Create script');
    }
  }
}

function excerpt(text: string): string {
  const characters = [...text.trim().slice(0, 200).replace(/\s+/g, ' ')];
  return characters.length > 40 ? `${characters.slice(0, 39).join('')}…` : characters.join('');
}
