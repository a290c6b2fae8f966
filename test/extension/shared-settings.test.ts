import { expect, test, vi } from 'vitest';
import { contributes } from '../../package.json';
import { userSettings } from '../../src/extension/settings';

/** The defaults of tboby.cwtools-vscode 0.10.31 and cwtools-md-edition 3.3.0, for the keys that we declare too. */
const THEIRS = {
  'cwtools.rules_version': 'latest',
  'cwtools.rules_folder': '',
  'cwtools.cache.hoi4': '',
  'cwtools.localisation.languages': ['English'],
  'cwtools.localisation.generated_strings': ':0 "REPLACE_ME"',
  'cwtools.errors.ignore': [],
  'cwtools.errors.ignorefiles': [
    'README.txt',
    'credits.txt',
    'credits_l_simp_chinese.txt',
    'reference.txt',
    'startup_info.txt',
  ],
  'cwtools.errors.vanilla': false,
  'cwtools.ignore_patterns': ['**/99_README**.txt'],
  'cwtools.maxFileSize': 2,
  'cwtools.inlayHints.locTitles': true,
  'cwtools.inlayHints.scopes': false,
  'cwtools.trace.server': 'off',
  'cwtools.graph.zoomSensitivity': 1,
};
/** For these they fall back on their own default when the value is null. */
const MAY_BE_NULL = ['cwtools.maxFileSize', 'cwtools.inlayHints.scopes'];

const { chosen } = vi.hoisted(() => ({ chosen: {} as Record<string, unknown> }));
vi.mock('vscode', () => ({
  workspace: {
    isTrusted: true,
    getConfiguration: () => ({
      get: (key) => chosen[key] ?? THEIRS[key],
      inspect: (key) => ({ defaultValue: THEIRS[key], globalValue: chosen[key] }),
    }),
  },
}));

test('where the editor keeps our declaration of a key, another extension still gets its own default', () => {
  const declared = Object.assign({}, ...contributes.configuration.map(({ properties }) => properties));
  for (const [key, value] of Object.entries(THEIRS)) {
    expect(declared[key].default, key).toEqual(MAY_BE_NULL.includes(key) ? null : value);
  }
});

test("where it keeps theirs, their defaults do not reach our server, and the user's choices do", () => {
  expect(userSettings()).toMatchObject({ rules_version: 'auto', maxFileSize: null, 'inlayHints.scopes': null });
  Object.assign(chosen, THEIRS);
  expect(userSettings()).toMatchObject({ rules_version: 'latest', maxFileSize: 2, 'inlayHints.scopes': false });
});
