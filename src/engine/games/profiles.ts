import type { GameId } from '../base/types';
import { ck2Profile } from './ck2/profile';
import { ck3Profile } from './ck3/profile';
import { eu4Profile } from './eu4/profile';
import { eu5Profile } from './eu5/profile';
import { hoi4Profile } from './hoi4/profile';
import { imperatorProfile } from './imperator/profile';
import { paradoxProfile } from './paradox/profile';
import type { GameProfile } from './profile';
import { stellarisProfile } from './stellaris/profile';
import { vic2Profile } from './vic2/profile';
import { vic3Profile } from './vic3/profile';

export const PROFILES: Readonly<Record<GameId, GameProfile>> = {
  stellaris: stellarisProfile,
  hoi4: hoi4Profile,
  eu4: eu4Profile,
  eu5: eu5Profile,
  ck2: ck2Profile,
  ck3: ck3Profile,
  imperator: imperatorProfile,
  vic2: vic2Profile,
  vic3: vic3Profile,
  paradox: paradoxProfile,
};
