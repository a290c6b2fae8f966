import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import type { EditorView } from '../../src/bridge/host';
import { exampleMod } from '../support/bridge';
import { tempFolder } from '../support/files';
import { loaded, openWindow, supervised, TYPO_EVENT } from './in-process';

const at = (line: number, character: number) => ({ line, character });
const documentAt = (file: string) => ({ file, languageId: 'stellaris', lineCount: 9 });
const activeAt = (file: string, selectedText: string) => ({
  ...documentAt(file),
  dirty: true,
  cursor: at(5, 2),
  selection: { start: at(5, 2), end: at(5, 17) },
  selectedText,
});

async function open() {
  const mod = exampleMod({ 'events/new.txt': TYPO_EVENT });
  const file = join(mod, 'events', 'new.txt');
  const view: EditorView = {
    active: activeAt(file, 'set_contry_flag'),
    unsaved: [documentAt(file)],
    graphs: [{ kind: 'event_chain', file }],
  };
  const openGraph = vi.fn(async () => undefined);
  const editor = {
    buffer: () => undefined,
    edit: async () => false,
    view: () => view,
    graphKindOf: () => 'event_chain' as const,
    openGraph,
  };
  const { connect } = await openWindow(mod, { editor, backend: supervised(mod).backend });
  return { ...(await loaded(connect())), file, view, openGraph };
}

test('get_ide_context is 1-based, and the same on the native route', async () => {
  const { tool, native } = await open();
  const { data } = await tool('get_ide_context');
  expect(data).toMatchObject({
    activeEditor: {
      file: 'events/new.txt',
      isDirty: true,
      cursor: { line: 6, column: 3 },
      selection: { startLine: 6, endColumn: 18, text: 'set_contry_flag' },
      diagnostics: [{ line: 6, column: 3, code: 'CW262' }],
    },
    dirtyDocuments: [{ file: 'events/new.txt' }],
    visualPanels: [{ editor: 'event_chain', open: true, file: 'events/new.txt' }],
  });
  expect((await native('cwtools/getIdeContext', { args: {} })).result).toEqual(data);
  const bare = await tool('get_ide_context', { includeSelectionText: false, includeActiveFileDiagnostics: false });
  expect(JSON.stringify(bare)).not.toContain('set_contry_flag');
});

test('get_ide_context shows nothing of files outside the project', async () => {
  const { tool, view } = await open();
  const diary = join(tempFolder(), 'diary.txt');
  Object.assign(view, { active: activeAt(diary, 'dear diary'), unsaved: [documentAt(diary)] });
  expect((await tool('get_ide_context')).data).toMatchObject({ activeEditor: null, dirtyDocuments: [] });
});

test('open_in_visual_editor opens the two graphs and names the rest as not offered', async () => {
  const { tool, native, openGraph, file } = await open();
  expect((await tool('open_in_visual_editor', { line: 2 })).data).toEqual({
    success: true,
    editor: 'event_chain',
    file: 'events/new.txt',
  });
  expect((await tool('open_in_visual_editor', { file: '../x.txt' })).error.code).toBe('outside_workspace');
  expect((await native('cwtools/openVisualEditor', { args: { editor: 'gui' } })).result).toEqual({
    success: false,
    error: expect.stringContaining('not offered'),
  });
  expect((await native('cwtools/captureGuiPreview', { args: {} })).result.success).toBe(false);
  expect(openGraph.mock.calls).toEqual([['event_chain', file, 1]]);
});
