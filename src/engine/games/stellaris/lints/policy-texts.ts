import type { Lint } from '../../../lints/lint';
import { missingText } from '../../../lints/missing-texts';

/** The game looks these texts up under keys that the rules cannot describe. */
export const policyTexts: Lint = {
  reports: [missingText],
  folders: ['common/policies'],
  check(view) {
    for (const option of view.blocks.flatMap((policy) => policy.all('option'))) {
      view.requireTexts(option.leaf('name'), 'value', '*', '*_desc');
      for (const flag of option.block('policy_flags')?.items ?? []) view.requireTexts(flag, 'value', '*_name');
    }
  },
};
