import { CLAUSEWITZ } from '../families';
import type { GameProfile } from '../profile';
import { VIC2_CORRECTIONS } from './corrections';
import { vic2 } from './game';
import { VIC2_WORDS } from './vocabulary';
import { coloursAndIcons } from '../../lints/localisation/colours';

export const vic2Profile: GameProfile = {
  game: vic2,
  dialect: { ...CLAUSEWITZ, vocabulary: VIC2_WORDS, hasTextCommands: false, followsEventTargets: false },
  corrections: VIC2_CORRECTIONS,
  lints: [coloursAndIcons()],
};
