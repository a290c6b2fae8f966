import { expect, test } from 'vitest';
import { EXAMPLE_MOD, EXAMPLE_RULES } from '../support/bridge';
import { tempFolder } from '../support/files';
import { FORMATS } from './formats';
import { Dice } from './inputs';
import { PARSERS, TARGETS } from './targets';

const ALL = { ...TARGETS, ...FORMATS };

test.each(Object.keys(ALL))('%s survives mutated files and token soups', async (name) => {
  let last;
  const trying = (file, bytes) => (last = `${file}: ${JSON.stringify(String(bytes))}`);
  const subject = { game: 'stellaris', mod: EXAMPLE_MOD, rules: EXAMPLE_RULES, scratch: tempFolder(), trying } as const;
  const attempt = await ALL[name](subject, new Dice(7));
  for (let runs = PARSERS[name] ? 500 : 100; runs > 0; runs--) {
    try {
      attempt();
    } catch (error) {
      expect.fail(`${error.stack}\n${last}`);
    }
  }
});
