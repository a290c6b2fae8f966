import type { CommandDump } from '../../schema/dialect';

/** Indented words, under the headings `Promotions:` and `Properties`. */
export const commandDump: CommandDump = {
  file: 'localizations.log',
  read(bytes) {
    let isLink = false;
    const lines = bytes.toString('latin1').matchAll(/^(?:(Promotions|Properties)|[ \t]+(\w+)[ \t]*$)/gm);
    return [...lines].flatMap(([, heading, word]) => {
      if (heading) isLink = heading === 'Promotions';
      return heading ? [] : [{ word, isLink }];
    });
  },
};
