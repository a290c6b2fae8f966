import { impliedNames } from '../../../lints/script/implied-names';
import type { Definition } from '../../../lints/view';

const FOCUS = [{ text: '*', unless: 'text' }];
/** The game keeps hundreds of nameless ideas in the slots of advisors, which characters have taken over. */
const isSpirit = ({ body }: Definition): boolean => body.parent?.is('country') ?? false;
const isForPlayers = ({ name, body }: Definition): boolean =>
  !/debug/i.test(name + body.parent?.key) && body.startingWith('is_debug', 'key').length === 0;
const isInFolder = ({ body }: Definition): boolean => body.block('folder') !== undefined;

export const hoi4ImpliedNames = impliedNames({
  focus: FOCUS,
  shared_focus: FOCUS,
  decision: [{ text: '*', unless: 'name', isShown: isForPlayers }],
  decision_category: [{ text: '*', isShown: isForPlayers }],
  idea: [
    { text: '*', unless: 'name', isShown: isSpirit },
    { picture: 'GFX_idea_*', unless: 'picture', isShown: isSpirit },
  ],
  technology: [{ text: '*', unless: 'enable_equipments', isShown: isInFolder }],
  country_leader_trait: [{ text: '*' }],
  unit_leader_trait: [{ text: '*' }],
});
