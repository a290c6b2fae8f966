import type { Lint } from '../../../lints/lint';
import { CONCEPTS, gatherConcepts, requireMarkup, unknownMarkup } from '../../../lints/localisation/markup';

/** A name with a colon, such as `building:farm`, is of another kind of definition. */
const LINK = /\['(\w+)'/g;

export const conceptLinks: Lint = {
  reports: [unknownMarkup],
  facts: { 'common/game_concepts': gatherConcepts },
  checkText(source, text, offset) {
    if (!text.includes("['")) return;
    for (const { 1: name, index } of text.matchAll(LINK)) {
      const start = offset + index + 2;
      requireMarkup(source, CONCEPTS, name, { start, end: start + name.length });
    }
  },
};
