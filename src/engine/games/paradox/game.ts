import type { Game } from '../../setup/game';
import { extended, JOMINI_LAYOUT } from '../layouts';
import { yml, EVERY_LANGUAGE } from '../localisation';
import { ck2 } from '../ck2/game';
import { ck3 } from '../ck3/game';
import { eu4 } from '../eu4/game';
import { eu5 } from '../eu5/game';
import { hoi4 } from '../hoi4/game';
import { imperator } from '../imperator/game';
import { stellaris } from '../stellaris/game';
import { vic2 } from '../vic2/game';
import { vic3 } from '../vic3/game';

export const paradox: Game = {
  id: 'paradox',
  title: 'Unknown Paradox game',
  scriptEncoding: 'utf8',
  localisation: yml(['localisation', 'localisation_synced', 'localization'], EVERY_LANGUAGE),
  contentRoots: [],
  // It may be any of them.
  layout: extended(
    JOMINI_LAYOUT,
    ...[ck2, ck3, eu4, eu5, hoi4, imperator, stellaris, vic2, vic3].map(({ layout }) => layout),
  ),
};
