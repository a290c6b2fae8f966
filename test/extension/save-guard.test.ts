import { mkdirSync, readFileSync, renameSync, rmdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { guardSaves } from '../../src/extension/documents/save-guard';
import { tempFolder } from '../support/files';

// A real editor cannot be made to deliver its events late at a chosen point, so they are replayed in its order.
const { on, open, warn } = vi.hoisted(() => ({ on: {} as any, open: [] as any[], warn: vi.fn() }));
vi.mock('vscode', () => ({
  Disposable: { from: () => {} },
  l10n: { t: (text) => text },
  window: { showWarningMessage: warn },
  workspace: {
    textDocuments: open,
    onDidOpenTextDocument: (listener) => (on.open = listener),
    onDidChangeTextDocument: (listener) => (on.change = listener),
    onWillSaveTextDocument: (listener) => (on.willSave = listener),
    onDidSaveTextDocument: (listener) => (on.save = listener),
  },
}));
vi.mock('../../src/extension/documents/placement', () => ({ placementOf: () => true }));

const BYTES = 'a = "Qu\xe9bec"\n';

function misread({ beforeActivation = false } = {}) {
  const fileName = join(tempFolder({ 'a.txt': Buffer.from(BYTES, 'latin1') }), 'a.txt');
  let text = readFileSync(fileName, 'utf8');
  const document = { fileName, uri: { scheme: 'file' }, version: 1, isDirty: false, getText: () => text };
  open.splice(0, 1, ...(beforeActivation ? [document] : []));
  warn.mockClear();
  guardSaves({ log: { error: () => {} } } as never);
  const change = (to: string) => {
    text = to;
    document.version++;
    on.change({ document, contentChanges: [{}] });
  };
  const flag = (isDirty: boolean) => on.change({ document: Object.assign(document, { isDirty }), contentChanges: [] });
  return {
    document,
    /** Makes the file unreadable on any system, until the returned function is called. */
    hold() {
      renameSync(fileName, `${fileName}.held`);
      mkdirSync(fileName);
      return () => {
        rmdirSync(fileName);
        renameSync(`${fileName}.held`, fileName);
      };
    },
    reload(bytes: string) {
      writeFileSync(fileName, bytes, 'latin1');
      change(readFileSync(fileName, 'utf8'));
    },
    /** The editor has written the file before the extension hears of the keystroke, or of `alsoLate`. */
    typeAndSave(alsoLate = () => {}) {
      writeFileSync(fileName, `${text}#`);
      alsoLate();
      change(`${text}#`);
      flag(true);
      flag(false);
      on.save(document);
      return statSync(fileName).isFile() && readFileSync(fileName, 'latin1');
    },
  };
}

test('saves that do not wait for the extension keep their bytes', () => {
  const { document, typeAndSave } = misread();
  on.open(document);
  expect([typeAndSave(), typeAndSave(), warn.mock.calls]).toEqual([`${BYTES}#`, `${BYTES}##`, []]);
});

test('so does that of a file that was open before activation', () => {
  expect(misread({ beforeActivation: true }).typeAndSave()).toBe(`${BYTES}#`);
});

test('a reload replaces the remembered bytes', () => {
  const { document, reload, typeAndSave } = misread();
  on.open(document);
  reload('a = "Qu\xe8bec"\n');
  expect(typeAndSave()).toBe('a = "Qu\xe8bec"\n#');
});

test('a save that overtook even the opening is reported', () => {
  const { document, typeAndSave } = misread();
  typeAndSave(() => on.open(document));
  expect(warn).toHaveBeenCalledOnce();
});

describe('a file that another program holds', () => {
  beforeEach(() => void vi.useFakeTimers());
  afterEach(() => void vi.useRealTimers());

  test.each([
    ['soon after', () => vi.advanceTimersByTime(1000)],
    ['just before the save', (document) => on.willSave({ document })],
  ])('when it is opened is read %s', (_, later) => {
    const { document, hold, typeAndSave } = misread();
    const release = hold();
    on.open(document);
    release();
    later(document);
    expect([typeAndSave(), warn.mock.calls]).toEqual([`${BYTES}#`, []]);
  });

  test('from the opening until the save is reported', () => {
    const { document, hold, typeAndSave } = misread();
    const release = hold();
    on.open(document);
    release();
    typeAndSave(hold);
    expect(warn).toHaveBeenCalledOnce();
  });

  test('after the save is mended once it is free', () => {
    const { document, hold, typeAndSave } = misread();
    on.open(document);
    let release;
    typeAndSave(() => (release = hold()));
    vi.advanceTimersByTime(5000);
    release!();
    vi.runAllTimers();
    expect([readFileSync(document.fileName, 'latin1'), warn.mock.calls]).toEqual([`${BYTES}#`, []]);
  });

  test('for good after the save is reported', () => {
    const { document, hold, typeAndSave } = misread();
    on.open(document);
    typeAndSave(hold);
    vi.runAllTimers();
    expect(warn).toHaveBeenCalledOnce();
  });
});
