import { z } from 'zod';
import { ask } from '../calls/model';
import { pageArguments, paged } from '../calls/paging';
import { flag, name } from '../calls/read-tool';
import { tool } from '../calls/tool';

export const getTranslationWork = tool({
  name: 'get_translation_work',
  group: 'lookup',
  access: 'read',
  description:
    "The mod's texts that a language lacks, each with its source. Translate the values, keep $variables$, [commands] and markup, and pass them to write_localisation with no file. Then ask again, with no cursor, for the next ones.",
  input: z.object({
    language: name('Such as l_german'),
    sourceLanguage: name('By default the first checked language, as a rule l_english').optional(),
    includeCopies: flag(false, 'Also the texts that merely repeat their source'),
    ...pageArguments(50, 500),
  }),
  async run(input, context) {
    const { sourceLanguage, copyCount, ...work } = await ask(context, 'translationWork', input);
    const { items: entries, counts } = paged(context, work, input);
    const hidesCopies = copyCount > 0 && !input.includeCopies;
    return {
      data: { sourceLanguage, totalCount: counts.totalCount, nextCursor: counts.nextCursor ?? undefined, entries },
      nextSteps: hidesCopies ? [`${copyCount} more only repeat their source. includeCopies lists them.`] : undefined,
    };
  },
});
