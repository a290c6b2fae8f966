/** `§Y…§!` and `£icon£`, as the games before Imperator write them. */
import { quote } from '../../base/quote';
import type { Span } from '../../syntax/tree';
import { lacksDefinition } from '../declared-names';
import { diagnostic } from '../diagnostic';
import type { Lint } from '../lint';
import { textExamples } from '../text-examples';
import { declareMarkup, reportUnclosed, requireMarkup, unclosedMarkup, unknownMarkup } from './markup';

const COLOURS = '{colour}';
/** In UTF-8, the byte 0xc2 comes before both signs. */
const IN_UTF8 = /\xc2(?:\xa7(.?)|\xa3(\w+)(?![\w$[]))/g;
const IN_EIGHT_BITS = /\xa7(.?)/g;

const reopenedColour = diagnostic({
  code: 'CW367',
  severity: 'warning',
  topic: 'localisation',
  explanation: 'A colour is started a second time where it should end, so it runs on.',
  advice: 'End it with `§!`.',
  examples: { ...textExamples('a: "§Ygold§Y"', 'a: "§Ygold§!"'), game: 'hoi4' },
  message: ({ opener }: { opener: string }) => `${quote(opener)} starts again, and nothing ends it`,
  subject: ({ opener }) => [opener],
  editsTitle: () => 'End the colour here',
});

/** `£name` stands for a sprite with one of the prefixes. Without `sprites`, icons are not checked. */
export const coloursAndIcons = (sprites?: { type: string; prefixes: string[] }): Lint => ({
  reports: [unknownMarkup, unclosedMarkup, reopenedColour],
  facts: {
    interface(view) {
      if (!view.file.key.endsWith('.gfx')) return;
      const codes = view.root.blocksWithin('textcolors').flatMap(({ children }) => children.map(({ key }) => key));
      declareMarkup(view, COLOURS, codes);
    },
  },
  checkText(source, text, start) {
    const { project, report } = source;
    // Patches that add Chinese write it with bytes that look like these signs.
    // eslint-disable-next-line no-control-regex
    if (!/[\xa3\xa7]/.test(text) || (project.dialect.escapesWideText && /[\x10-\x13]/.test(text))) return;
    const pattern = project.game.localisation.encoding === 'utf8' ? IN_UTF8 : IN_EIGHT_BITS;
    const open: (Span & { code: string })[] = [];
    for (let match; (match = pattern.exec(text));) {
      const { 0: whole, 1: code, 2: icon, index } = match;
      const span = { start: start + index, end: start + index + whole.length };
      if (icon !== undefined) {
        if (sprites?.prefixes.every((prefix) => lacksDefinition(project, sprites.type, prefix + icon)))
          report.add(unknownMarkup, span, { what: 'icon', name: icon });
      } else if (code === '!') open.length = 0;
      else if (/[\w$[]/.test(code)) {
        open.push({ ...span, code });
        // A digit may also say how many decimals a number gets.
        if (/[a-z_]/i.test(code)) requireMarkup(source, COLOURS, code, { start: span.end - 1, end: span.end });
      } else if (!/[+-]/.test(code)) {
        const end = span.end - code.length;
        const edits = open.length > 0 ? [{ start: end, end, text: '!' }] : undefined;
        const name = `§${code < '\x7f' ? code : '…'}`;
        report.add(unknownMarkup, { start: span.start, end }, { what: 'colour', name }, { edits });
        open.length = 0;
      }
    }
    const last = open.at(-1);
    // Nobody starts the colour that is already running, so `§Y` was meant to be `§!`.
    if (last && last.code === open.at(-2)?.code && /[a-z]/i.test(last.code)) {
      const edits = [{ start: last.end - 1, end: last.end, text: '!' }];
      report.add(reopenedColour, last, { opener: `§${last.code}` }, { edits });
    } else if (open.length > 0) reportUnclosed(source, open[0], `§${open[0].code}`, '§!', start + text.length);
  },
});
