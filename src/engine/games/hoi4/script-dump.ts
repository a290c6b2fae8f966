import type { ScriptDump } from '../../schema/dialect';
import { emptyEntry, type Log } from '../../schema/logs';

type Entries = Record<string, { description?: string; supported_scope?: string[] }>;

interface Documentation {
  triggers?: Entries;
  effects?: Entries;
  modifiers?: { name?: string; type?: string }[];
}

function logOf(entries: Entries = {}): Log {
  return new Map(
    Object.entries(entries).map(([name, { description = '', supported_scope: scopes = [] }]) => [
      name.toLowerCase(),
      {
        ...emptyEntry(description.replace(/^!\[MD\]\s*|^"|"$|^```.*\n?/gm, '')),
        scopes: scopes.map((scope) => scope.toLowerCase()).filter((scope) => /^\w+$/.test(scope)),
      },
    ]),
  );
}

export const scriptDump: ScriptDump = {
  file: 'script_documentation.json',
  read(bytes) {
    try {
      const { triggers, effects, modifiers = [] } = JSON.parse(new TextDecoder().decode(bytes)) as Documentation;
      return {
        trigger: logOf(triggers),
        effect: logOf(effects),
        modifiers: modifiers.flatMap(({ name, type }) =>
          name ? { name: name.toLowerCase(), value: type === 'bool' ? 'bool' : 'variable_field' } : [],
        ),
      };
    } catch {
      // It only adds to what the rules list.
      return {};
    }
  },
};
