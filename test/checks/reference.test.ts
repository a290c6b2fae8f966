import { format, resolveConfig } from 'prettier';
import { expect, test } from 'vitest';
import { diagnosticsReference } from '../../scripts/diagnostics-reference';

test('docs/diagnostics.md matches the declared codes (npm run docs:diagnostics rewrites it)', async () => {
  const options = { ...(await resolveConfig('docs/diagnostics.md')), parser: 'markdown' };
  await expect(await format(diagnosticsReference(), options)).toMatchFileSnapshot('../../docs/diagnostics.md');
});
