/** What the game's code gives to script, as far as its dumps say. */
import type { Project } from '../../resolve/project';
import { readLog } from '../../schema/dump-files';
import type { RuleSet } from '../../schema/rule-set';
import type { Scope } from '../../schema/scopes';

interface Provided {
  /** The names that the game's code saves scopes under, in lower case. */
  saved: Set<string>;
  /** The scope of each on_action that the game's code fires. */
  roots: Map<string, Scope>;
}

const ofRules = new WeakMap<RuleSet, Provided>();

export function providedByGame({ rules }: Project): Provided {
  let provided = ofRules.get(rules);
  if (!provided) {
    const text = (name: string): string => readLog(rules, name)?.toString('latin1').toLowerCase() ?? '';
    const [, saved = ''] = text('event_targets.log').split('saved from code:');
    const onActions = text('on_actions.log').matchAll(/(\w+):\s+from code: yes\s+expected scope: (\w+)/g);
    const roots = new Map(Array.from(onActions, ([, name, scope]) => [name, rules.scopes.find(scope)]));
    ofRules.set(rules, (provided = { saved: new Set(saved.match(/\w+/g)), roots }));
  }
  return provided;
}
