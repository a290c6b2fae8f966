import { format, resolveConfig } from 'prettier';
import { expect, test } from 'vitest';
import { toolsReference } from '../../scripts/tools-reference';

test('docs/tools.md matches the catalogue (npm run docs:tools rewrites it)', async () => {
  const page = await format(toolsReference(), { ...(await resolveConfig('docs/tools.md')), parser: 'markdown' });
  await expect(page).toMatchFileSnapshot('../../docs/tools.md');
});
