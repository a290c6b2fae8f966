import type { RuleSet } from './rule-set';
import { readLog } from './dump-files';
import {
  type Dump,
  parseCombinedLog,
  parseLinks,
  parseLog,
  parseModifiers,
  parseOnActions,
  parseSavedScopes,
  parseScopeTypes,
} from './logs';

/** All that the game's dumps say about its script. `isCurrent` is whether the installed version wrote them. */
export function readDump(rules: RuleSet): Dump & { isCurrent: boolean } {
  const { dialect, logFiles } = rules;
  const { jomini, scriptDump } = dialect;
  const separator = jomini ? 'commas' : 'spaces';
  const read = (name: string): Buffer => readLog(rules, name) ?? Buffer.alloc(0);
  const isCurrent = logFiles.get(scriptDump?.file ?? 'triggers.log')?.isCurrent ?? false;
  const isCombined = !isCurrent && logFiles.has('trigger_docs.log');
  const [trigger, effect] = isCombined
    ? parseCombinedLog(read('trigger_docs.log'))
    : ['triggers.log', 'effects.log'].map((name) => parseLog(read(name), separator));
  const links = read(jomini ? 'event_targets.log' : 'scopes.log');
  return {
    isCurrent,
    trigger,
    effect,
    links: parseLinks(links, separator),
    savedScopes: parseSavedScopes(links),
    scopeTypes: parseScopeTypes(read('event_scopes.log')),
    onActions: parseOnActions(read('on_actions.log')),
    // The other games list tens of thousands, which `Modifiers` takes in without making text of them.
    modifiers: jomini ? parseModifiers(read('modifiers.log')) : [],
    ...scriptDump?.read(read(scriptDump.file)),
  };
}
