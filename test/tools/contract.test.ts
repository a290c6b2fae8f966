import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { COMMANDS, REQUIRED_COMMANDS } from '../../src/bridge/public/native/commands';
import { inputSchemaOf } from '../../src/bridge/calls/arguments';
import { ABSENT_TOOLS, TOOLS } from '../../src/bridge/tools/catalogue';
import { MODEL_TOOLS } from '../../src/bridge/public/tools';
import { hasCorpus, SHARED } from '../support/corpus';

test('each of the 32 commands that the native client requires has a handler', () => {
  expect(new Set(REQUIRED_COMMANDS).size).toBe(32);
  expect(REQUIRED_COMMANDS.filter((name) => !COMMANDS[name])).toEqual([]);
});

test("each model tool's description states its line base", () => {
  expect(
    MODEL_TOOLS.filter(({ description }) => !/[01]-based|no lines/.test(description)).map(({ name }) => name),
  ).toEqual([]);
});

describe.skipIf(!hasCorpus)('against the public catalogue', () => {
  const spec = (name: string) => readFileSync(join(SHARED, 'spec', name), 'utf8');

  test('every tool has the same name, kind and arguments', () => {
    const { tools } = JSON.parse(spec('mcp-tools.json'));
    expect(tools).toHaveLength(48);
    for (const { name, group, write, cwtOnly, editorOnly, params } of tools.filter(
      (each: any) => !ABSENT_TOOLS.includes(each.name),
    )) {
      const tool = TOOLS.find((each) => each.name === name);
      expect.soft(tool, name).toBeDefined();
      if (!tool) continue;
      const ours = {
        group: tool.group,
        write: tool.access !== 'read',
        cwtOnly: !!tool.cwtOnly,
        editorOnly: !!tool.needsEditor,
      };
      expect.soft(ours, name).toEqual({ group, write, cwtOnly, editorOnly });
      const { properties = {}, required = [] } = inputSchemaOf(tool) as any;
      expect
        .soft(
          required.filter((key: string) => !params[key]?.required),
          `${name} requires more`,
        )
        .toEqual([]);
      for (const [key, wanted] of Object.entries<any>(params)) {
        const { type = 'object', enum: values, items } = properties[key] ?? { type: 'missing' };
        expect.soft(type.replace('integer', 'number'), `${name}.${key}`).toBe(wanted.type.replace('integer', 'number'));
        if (wanted.enum)
          expect.soft(values ?? items?.enum, `${name}.${key}`).toEqual(expect.arrayContaining(wanted.enum));
      }
    }
  });

  test('the commands are those that it lists', () => {
    const table = spec('backend-commands.md').split('| Called but not in the list')[0].split('|---|---|')[1];
    const listed = table.split('\n').flatMap((row) => row.split('|')[2]?.match(/(?<=`)[\w.]+(?=`)/g) ?? []);
    expect(listed.sort()).toEqual([...REQUIRED_COMMANDS].sort());
  });
});
