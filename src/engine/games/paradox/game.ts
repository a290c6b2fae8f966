import type { Game } from '../../setup/game';
import { yml, EVERY_LANGUAGE } from '../localisation';

export const paradox: Game = {
  id: 'paradox',
  title: 'Unknown Paradox game',
  scriptEncoding: 'utf8',
  localisation: yml(['localisation', 'localisation_synced', 'localization'], EVERY_LANGUAGE),
  contentRoots: [],
};
