import { z } from 'zod';
import { ask } from '../calls/model';
import { amount, name, readTool } from '../calls/read-tool';

export const findExamples = readTool({
  name: 'find_examples',
  group: 'rules',
  description:
    "A few short, varied, real uses of an effect, trigger, modifier, field or value, or whole definitions of a type, the game's first. Copy from these when you write script. A field with its type, such as icon in focus, shows valid values. Lines are 1-based.",
  input: z.object({
    name: name('Such as add_building_construction, prerequisite or decision'),
    type: name('Only uses inside definitions of this type, such as focus').optional(),
    limit: amount(5, 1, 20, 'Most examples'),
  }),
  run: async (input, context) => ({ examples: await ask(context, 'findExamples', input) }),
});
