import { quote } from '../../../base/quote';
import { diagnostic } from '../../../lints/diagnostic';
import type { Lint } from '../../../lints/lint';
import type { Statement } from '../../../lints/statement';
import type { FileView } from '../../../lints/view';

const FOLDER = 'history/countries';

const secondCountry = diagnostic({
  code: 'CW381',
  severity: 'warning',
  explanation: "Two countries' histories recruit one character. The game gives it to one, and logs an error.",
  advice: 'Recruit the character in one country, or define another for the second.',
  examples: {
    path: `${FOLDER}/RUS - Russia.txt`,
    invalid: 'recruit_character = marshal',
    valid: 'if = { limit = { always = no } recruit_character = marshal }',
    beside: { [`${FOLDER}/SOV - Soviet Union.txt`]: 'recruit_character = marshal' },
  },
  message: ({ name, tag }: { name: string; tag: string }) => `${tag} recruits the character ${quote(name)} too`,
  subject: ({ name }) => [name],
});

/** A history file's name starts with its country's tag. */
const tagOf = ({ file, folder }: FileView): string => file.key.slice(folder.length, folder.length + 3);

/** Those under a condition or a date may well exclude each other. */
const recruitsIn = ({ root }: FileView): Statement[] => root.children.filter(({ key }) => key === 'recruit_character');

export const recruitedTwice: Lint = {
  reports: [secondCountry],
  folders: [FOLDER],
  facts: {
    [FOLDER](view) {
      for (const { value } of recruitsIn(view)) view.relate('recruitedBy', value, tagOf(view));
    },
  },
  check(view) {
    for (const statement of recruitsIn(view)) {
      const tags = view.related('recruitedBy', statement.valueText);
      const other = tags.find((tag) => tag !== tagOf(view));
      if (other)
        view.report(secondCountry, { statement, at: 'value' }, { name: statement.valueText, tag: other.toUpperCase() });
    }
  },
};
