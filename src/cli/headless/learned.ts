import { writeFileSync } from 'node:fs';
import { ask } from '../../bridge/calls/model';
import type { OnceOptions } from '../bridge-options';
import { runOnce } from './run-once';

export async function learned(folder: string, options: OnceOptions & { out?: string }): Promise<void> {
  const { out } = options;
  await runOnce(
    folder,
    options,
    async (context): Promise<{ text: string } | { file: string }> => {
      const rules = await ask(context, 'learnedRules', undefined);
      if (out === undefined) return rules;
      writeFileSync(out, rules.text);
      return { file: out };
    },
    (result) => ('text' in result ? result.text : `Wrote ${result.file}.`),
  );
}
