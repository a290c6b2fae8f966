import { RelativePattern, type TextDocument, Uri, languages } from 'vscode';
import { GAMES, type Game } from '../../engine/setup-api';
import { isServed, rootOf } from '../projects';
import type { Session } from '../session';
import { LANGUAGES, type Language } from '../languages';

export interface Placement {
  language: Language;
  game: Game;
}

/** What a document is to us, if it is content of a project or of a layer beneath one. */
export function placementOf(document: TextDocument, session: Session): Placement | undefined {
  if (document.uri.scheme !== 'file') return undefined;
  const isIn = (root: string, glob: string): boolean =>
    languages.match({ pattern: new RelativePattern(Uri.file(root), glob) }, document) > 0;
  for (const project of session.projects.filter(isServed)) {
    const layers = session.status(project)?.layers.map(({ root }) => root) ?? [];
    for (const root of [rootOf(project), ...layers]) {
      const language = LANGUAGES.find(({ glob }) => isIn(root, glob));
      if (!language || isIn(root, NOT_CONTENT)) continue;
      if (project.detection.kind === 'cwt-only' && language.id !== 'cwt') continue;
      return { language, game: GAMES[project.detection.gameId ?? 'paradox'] };
    }
  }
  return undefined;
}

/** The game reads no text file from a mod's top folder, and none from tools' folders. */
const NOT_CONTENT = '{*.txt,.*/**,node_modules/**}';
