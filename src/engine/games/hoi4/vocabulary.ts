import type { Vocabulary } from '../../schema/vocabulary';
import { CLAUSEWITZ_WORDS } from '../vocabularies';

export const HOI4_WORDS: Vocabulary = {
  ...CLAUSEWITZ_WORDS,
  namespaceKey: 'add_namespace',
  variables: {
    set_variable: { effect: 'set_variable', nameKey: 'var', valueKey: 'value' },
    change_variable: { effect: 'add_to_variable', nameKey: 'var', valueKey: 'value' },
    multiply_variable: { effect: 'multiply_variable', nameKey: 'var', valueKey: 'value' },
    divide_variable: { effect: 'divide_variable', nameKey: 'var', valueKey: 'value' },
  },
  scopedNames: ['value[array]'],
  spritePrefixes: ['GFX_idea_', 'GFX_decision_', 'GFX_decision_category_', 'GFX_trait_'],
  titledByName: ['idea'],
  givenIdeas: ['country', 'hidden_ideas'],
};
