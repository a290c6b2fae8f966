import type { GameId } from '../base/types';
import type { Game } from '../setup/game';
import { ck2 } from './ck2/game';
import { ck3 } from './ck3/game';
import { eu4 } from './eu4/game';
import { eu5 } from './eu5/game';
import { hoi4 } from './hoi4/game';
import { imperator } from './imperator/game';
import { paradox } from './paradox/game';
import { stellaris } from './stellaris/game';
import { vic2 } from './vic2/game';
import { vic3 } from './vic3/game';

/** What setup needs to know of each game. It is kept apart from the profiles, so that it loads without the analysis. */
export const GAMES: Readonly<Record<GameId, Game>> = {
  stellaris,
  hoi4,
  eu4,
  eu5,
  ck2,
  ck3,
  imperator,
  vic2,
  vic3,
  paradox,
};
