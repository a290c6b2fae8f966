/** Texts and pictures that a game derives from a definition's id, where the community's rules do not say so. */
import { quote } from '../../base/quote';
import { lacksDefinition } from '../declared-names';
import { diagnostic } from '../diagnostic';
import type { Lint } from '../lint';
import { missingText } from '../missing-texts';
import type { CheckView, Definition } from '../view';

export interface Implied {
  /** `*` stands for the id. A picture with a slash is a file, and any other a sprite. */
  text?: string;
  picture?: string;
  /** A definition that has this field does not use its id. */
  unless?: string;
  /** Whether players ever see the definition. */
  isShown?: (definition: Definition) => boolean;
}

const missingPicture = diagnostic({
  code: 'CW342',
  severity: 'warning',
  topic: 'reference',
  explanation: 'The sprite or icon file that the game derives from the id of a definition does not exist.',
  advice: 'Add it under that name, or name another picture in the definition.',
  examples: {
    game: 'stellaris',
    path: 'common/technology/a.txt',
    invalid: 'masers = { }',
    valid: 'lasers = { }',
    beside: { 'game/gfx/interface/icons/technologies/lasers.dds': '' },
  },
  message: ({ name, picture }: { name: string; picture: string }) =>
    `${quote(name)} has no picture: ${quote(picture)} does not exist`,
  subject: ({ picture }) => [picture],
});

export const impliedNames = (byType: Record<string, Implied[]>): Lint => ({
  reports: [missingText, missingPicture],
  needsGame: true,
  definitionsOf: Object.keys(byType),
  impliedTexts: Object.fromEntries(
    Object.entries(byType).map(([type, all]) => [type, all.flatMap(({ text }) => text ?? [])]),
  ),
  check(view, { definitions }) {
    for (const definition of definitions) {
      const { type, name, body, instance } = definition;
      if (!instance.validated || instance.mode !== 'define' || !body.isBlock) continue;
      for (const { text, picture, unless, isShown } of byType[type.name]) {
        if ((unless && (body.all(unless).length > 0 || body.mayHoldMore)) || isShown?.(definition) === false) continue;
        if (text) view.requireText(text.replace('*', name), definition);
        if (picture) requirePicture(view, definition, picture.replace('*', name));
      }
    }
  },
});

function requirePicture(view: CheckView, definition: Definition, picture: string): void {
  const { type, name } = definition;
  const isMissing = picture.includes('/') ? view.lacksFile(picture) : view.ask(lacksDefinition, 'spriteType', picture);
  if (!isMissing) return;
  // What a lower layer defines too has its picture there, perhaps in a DLC's archive.
  if (view.overridesFile || view.definers(type, name).some(({ file }) => file.layer !== view.file.layer)) return;
  view.report(missingPicture, definition, { name, picture });
}
