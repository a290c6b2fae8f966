/** `#bold text#!` and `@gold_icon!` in a text. Both are defined in `.gui` files. */
import type { Lint } from '../../../lints/lint';
import {
  declareMarkup,
  reportUnclosed,
  requireMarkup,
  unclosedMarkup,
  unknownMarkup,
} from '../../../lints/localisation/markup';
import type { Span } from '../../../syntax/tree';

const FORMATS = '{text format}';
const ICONS = '{text icon}';
/** The engine has these, and defines some of them in files outside the game's own folder. */
const BUILT_IN = new Set(
  (
    'bold semibold italic underline strikethrough shadow glow color font size tooltip tooltippable tooltippable_name ' +
    'indent_newline shadowcolor shadowoffset glow_color glow_offset glow_radius onclick'
  ).split(' '),
);
/** A command is passed over. A format's name may have `:settings` and `;more` after it. */
const MARKUP = /\[[^\]]*\]|#!|#([a-z]\w*)?(?=[ ;:$[\\])|@(\w+)!/gi;

export const textFormats: Lint = {
  reports: [unknownMarkup, unclosedMarkup],
  facts: {
    gui(view) {
      const formats = view.root.all('textformatting.format.name').map(({ valueText }) => valueText);
      const icons = view.root.all('texticon.icon').map(({ valueText }) => valueText);
      declareMarkup(view, FORMATS, formats);
      declareMarkup(view, ICONS, icons);
    },
  },
  learnsFromTexts: [
    [ICONS, /@(\w+)!/g],
    [FORMATS, /#(\w+) [^\n#]*#!/g],
  ],
  checkText(source, text, offset) {
    if (!/[#@]/.test(text)) return;
    const open: (Span & { name: string })[] = [];
    for (const { 0: whole, 1: format, 2: icon, index } of text.matchAll(MARKUP)) {
      const name = format ?? icon;
      const span = { start: offset + index + 1, end: offset + index + 1 + (name?.length ?? 0) };
      if (whole === '#!') open.pop();
      else if (icon) requireMarkup(source, ICONS, icon, span);
      else if (format) {
        if (format !== 'indent_newline') open.push({ ...span, name });
        const isWhole = !/[$[]/.test(text[index + whole.length]);
        if (isWhole && !BUILT_IN.has(format.toLowerCase())) requireMarkup(source, FORMATS, format, span);
      }
    }
    if (open.length > 0) reportUnclosed(source, open[0], `#${open[0].name}`, '#!', offset + text.length);
  },
};
