import { impliedNames } from '../../../lints/script/implied-names';

export const ck3ImpliedNames = impliedNames({
  decision: [
    { text: '*', unless: 'title' },
    { text: '*_desc', unless: 'desc' },
  ],
  trait: [
    { text: 'trait_*', unless: 'name' },
    { picture: 'gfx/interface/icons/traits/*.dds', unless: 'icon' },
  ],
});
