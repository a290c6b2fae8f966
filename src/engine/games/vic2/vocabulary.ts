import type { Vocabulary } from '../../schema/vocabulary';

export const VIC2_WORDS: Vocabulary = {
  pollsEvents: true,
  widestRange: 'world',
  variables: {
    set_variable: { effect: 'set_variable', nameKey: 'which', valueKey: 'value' },
    change_variable: { effect: 'change_variable', nameKey: 'which', valueKey: 'value' },
  },
};
