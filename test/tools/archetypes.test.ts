import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { exampleMod, served } from '../support/bridge';
import { BOM } from '../support/files';

const filePath = 'common/scripted_effects/gift.txt';
const SOURCE = `${BOM}# é
gift = {
	log = "$TEXT$" # $TEXT$
	if = { limit = { is_ai = $AI$ num_pops > $SIZE$ } set_country_flag = $FLAG$ }
	set_country_flag = got_$FLAG$
}
other = { set_country_flag = $OTHER$ }
`;
const placeholders = { $TEXT$: 'string', $AI$: 'boolean', $SIZE$: 'number', $FLAG$: 'identifier' };
const values = {
  $TEXT$: { kind: 'string', value: 'Say "yes"' },
  $AI$: { kind: 'boolean', value: false },
  $SIZE$: { kind: 'number', value: 2.5 },
  $FLAG$: { kind: 'identifier', value: 'gifted' },
};

test('a definition becomes a template, and takes only the values that its slots ask for', async () => {
  const { tool, mod } = await served(exampleMod({ [filePath]: SOURCE }));
  const extract = (change = {}) =>
    tool('extract_archetype_slots', {
      filePath,
      definitionPath: filePath,
      definitionIdentity: 'gift',
      placeholders,
      ...change,
    });
  const { artifact } = (await extract()).data;
  expect(artifact.contract.slots[1]).toEqual({ name: '$FLAG$', required: true, type: 'identifier', occurrences: 1 });
  const fill = (change = {}, artifactId = artifact.artifactId) =>
    tool('instantiate_archetype', { artifactId, values: { ...values, ...change } });
  expect((await fill()).data).toEqual({
    success: true,
    content: `gift = {
	log = "Say \\"yes\\"" # $TEXT$
	if = { limit = { is_ai = no num_pops > 2.5 } set_country_flag = gifted }
	set_country_flag = got_$FLAG$
}`,
    unfilled: ['$FLAG$'],
  });

  for (const change of [
    { definitionIdentity: 'gifts' },
    { definitionPath: 'events/lighthouse_events.txt' },
    { placeholders: { $OTHER$: 'identifier' } },
    { placeholders: { $TEXT$: 'number' } },
  ])
    expect((await extract(change)).error.code).toBe('archetype_extract_failed');
  expect((await extract({ placeholders: { $OTHER$: { type: 'number', required: false } } })).ok).toBe(true);

  expect((await fill({ $FLAG$: { kind: 'identifier', value: 'a } b = {' } })).error.code).toBe('invalid_arguments');
  for (const change of [{ $AI$: values.$SIZE$ }, { $AI$: undefined }, { $OTHER$: values.$FLAG$ }])
    expect((await fill(change)).error.code).toBe('archetype_instantiate_failed');
  expect((await fill({}, 'arch_none')).error.message).toContain('unknown or has expired');
  appendFileSync(join(mod, filePath), '# more\n');
  expect((await fill()).error.message).toContain('has changed');
});
