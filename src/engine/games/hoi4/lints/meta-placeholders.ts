import { quote } from '../../../base/quote';
import { diagnostic } from '../../../lints/diagnostic';
import type { Lint } from '../../../lints/lint';

const meta = (name: string): string =>
  `a = { meta_effect = { text = { add_ideas = idea_[${name}] } TAG = "[ROOT.GetTag]" } }`;

const unfilledPlaceholder = diagnostic({
  code: 'CW354',
  severity: 'warning',
  explanation: 'The `text` of a `meta_effect` or `meta_trigger` has a `[PLACEHOLDER]` that nothing beside it fills.',
  advice: 'Correct its name, or give it a value after the `text` block.',
  examples: { invalid: meta('TGA'), valid: meta('TAG') },
  message: ({ name }: { name: string }) => `Nothing fills the placeholder ${quote(`[${name}]`)}`,
  subject: ({ name }) => [name],
});

export const metaPlaceholders: Lint = {
  reports: [unfilledPlaceholder],
  keys: ['meta_effect', 'meta_trigger'],
  check(view, { statements }) {
    // The placeholders of one inside another may be filled by either.
    for (const call of statements) {
      const text = call.block('text');
      if (!text || call.parent?.is('text') || text.startingWith('meta_', 'key').length > 0) continue;
      const filled = new Set<string>();
      for (let block = call; block.parent; block = block.parent)
        if (block.is('meta_effect', 'meta_trigger')) for (const { key } of block.children) filled.add(key);
      const { start, end } = text.span;
      const written = view.bytes.toString('latin1', start, end);
      for (const { 1: name, index } of written.matchAll(/#[^\r\n]*|\[([A-Z][A-Z\d_]*)\]/g)) {
        if (name === undefined || filled.has(name.toLowerCase())) continue;
        view.reportAt(
          unfilledPlaceholder,
          { start: start + index + 1, end: start + index + 1 + name.length },
          { name },
        );
      }
    }
  },
};
