import { cpSync } from 'node:fs';
import { corpus, hasCorpus } from '../../support/corpus';

export default function (folder: string) {
  if (!hasCorpus) return { skip: 'the corpus is not here' };
  cpSync(corpus('mod-stellaris-small'), folder, { recursive: true });
  return { settings: { 'cwtools.rules_folder': corpus('rules-stellaris'), 'cwtools.bridge.mcpEnabled': true } };
}
