import type { Layer } from '../../base/types';
import { Folder } from '../detection/folder';
import type { Game } from '../game';
import type { Notice } from './input';

/** The first two numbers of `v1.37.4` or `1.18.*`. Patches within those seldom add names. */
const releaseOf = (version: unknown): number[] | undefined =>
  typeof version === 'string' ? /(\d+)\.(\d+)/.exec(version)?.slice(1).map(Number) : undefined;

/** A mod for a later version than the installed one uses names that nothing here defines, as if it lacked a dependency. */
export function olderGame(game: Game, layers: readonly Layer[], supportedVersion: string | undefined): Notice[] {
  const root = layers.find(({ name }) => name === game.title)?.root;
  const wanted = releaseOf(supportedVersion);
  if (root === undefined || !wanted) return [];
  const data = new Folder(root);
  const launcher = data.json('launcher-settings.json') ?? data.parent?.json('launcher/launcher-settings.json');
  const installed = releaseOf(launcher?.rawVersion);
  if (!installed || (wanted[0] - installed[0] || wanted[1] - installed[1]) <= 0) return [];
  const message =
    `The mod is for version ${wanted.join('.')} of ${game.title}, and ${installed.join('.')} is installed, so names ` +
    'that the later version may define are not checked. Update the game, or lower the supported version.';
  return [{ id: 'olderGame', message }];
}
