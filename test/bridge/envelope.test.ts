import { expect, test } from 'vitest';
import { StillLoading } from '../../src/bridge/calls/project';
import { failure } from '../../src/bridge/calls/envelope';

test('a loading answer recommends get_lsp_status only where that tool is offered', () => {
  const steps = (kind: string) => failure(new StillLoading({ phase: 'loading', detection: { kind } } as any)).nextSteps;
  expect(steps('mod')).toEqual([expect.stringContaining('get_lsp_status')]);
  expect(steps('cwt-only')).toBeUndefined();
});
