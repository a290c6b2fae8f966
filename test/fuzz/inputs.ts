import { seededRandom } from '../support/random';

const words = (text: string) => text.split(' ');
const COMMON = [...words('{ } = " # $ [ ] | . : \\ a B 1 -1 0.5 é 港 😀 \0 \uFEFF \t \n \r \r\n'), ' '];

/** Pieces that mean something to each parser. */
const TOKENS = {
  script: [
    ...COMMON,
    ...words('< > <= != ?= == ? ! , ; ( ) @ @a @[ @\\[ [[ [[A] [[!A] $A$ $A|b$ <a> rgb hsv yes no 1444.1.1 1e999 %'),
    ...words('if= else= limit= NOT= OR= ROOT FROM PREV owner owner. event_target:a value:a| var:a scope:a REPLACE:'),
    ...['a = b ', 'a = { ', '@a = @a ', 'inline_script = ', 'inline_script = { script = ', '# cwtools-ignore CW240'],
  ],
  localisation: [
    ...COMMON,
    ...words('l_english: key:0 ; ;x § §Y §! £ £a£ ¤ #bold #! @a! $a$ $a|Y$ [Root.GetName] [? [a( \' ) , \\n \\" “'),
    ...['\n a:0 "', '\n a:0 "$a$"', '# cwtools-ignore CW225'],
  ],
  rules: [
    ...COMMON,
    ...words('< > <a> <a.b> <> == ! .. ~ inf int[ float[0..1] enum[a] value[a] value_set[a] scope[any] scalar bool'),
    ...words('types= type[a]= subtype[a]= subtype[!a]= enums= complex_enum[a]= name= path= links= scopes= modifiers='),
    ...words('alias[effect:a]= alias_name[effect] alias_match_left[effect] alias_keys_field[effect] single_alias[a]='),
    ...['single_alias_right[a]', '\n## cardinality = ', '\n## scope = ', '\n## replace_scope = {', '\n### ', 'a = { '],
  ],
  json: [...COMMON, ...words(', null true [] {} "" "a" "name" "path": [null] .. / \\u0000')],
  log: [
    ...COMMON,
    ...words('FILE FILE: (FILE: "FILE" \' ( ) , 0 7 99999999999999999999999 lighthouse.1 ==> <== \x1b \n[0]:'),
    ...['\n[12:00:00][a.cpp:1]: ', '\n[a.h:2]:', '\n[12:00:00][E][a.cpp:1]: ', 'Error: "', '" in file: "', ' file: '],
    ...[' near line: ', ' line: ', ' at line ', '(line ', 'Parsing Errors. File: "FILE", Error:\n', 'Key: '],
  ],
  dump: [
    ...COMMON,
    ...[
      '\n--------------------\n',
      '\n## a\n',
      '\na - ',
      '\nSupported Scopes: ',
      '\nOutput Scopes: ',
      '\nTraits: ',
      ', ',
    ],
    ...['\n**Supported Targets**: ', 'Saved from Code:\n', '\na:\nFrom Code: Yes\nExpected Scope: ', '\nTag: '],
    ...['\n  Mask:', 'DOCUMENTATION ==', '\n- a, Category: ', ', Categories: ', '\nPromotions:', '\nProperties'],
  ],
  shader: [
    ...COMMON,
    ...words('[[ ]] ( ) ; , < > /* */ // && || ! @ Includes Effect Code MainCode VertexShader ConstantBuffer struct'),
    ...[
      '\n#if ',
      '\n#ifdef A',
      '\n#elif ',
      '\n#else',
      '\n#endif',
      '\n#define A',
      'defined(',
      'float a',
      ':register(t0)',
    ],
  ],
};

export type Language = keyof typeof TOKENS;

/** Seeded choices, and the inputs made from them. */
export class Dice {
  private readonly random: () => number;

  constructor(seed: number) {
    this.random = seededRandom(seed);
  }

  below(bound: number) {
    return Math.floor(this.random() * bound);
  }

  pick<T>(items: readonly T[]) {
    return items[this.below(items.length)];
  }

  soup(language: Language, most: number) {
    return Array.from({ length: 1 + this.below(most) }, () => this.pick(TOKENS[language])).join('');
  }

  /** Overwrites a few of the first bytes of a binary file, where its numbers are, and may cut it short. */
  damage(whole: Buffer, within = 150) {
    const bytes = Buffer.from(this.below(8) ? whole : whole.subarray(0, this.below(whole.length)));
    for (let edits = 1 + this.below(4); edits > 0; edits--) {
      const at = this.below(Math.min(within, bytes.length));
      bytes.fill(
        this.pick([0, 1, 0xff, 0x2e, this.below(256)]),
        at,
        Math.min(bytes.length, at + this.pick([1, 1, 2, 4])),
      );
    }
    return bytes;
  }

  /** A few cuts, moved stretches, stray bytes, tokens and swapped words. */
  mutate(bytes: Buffer, language: Language) {
    for (let edits = 1 + this.below(8); edits > 0; edits--) {
      const [at, from] = [this.below(bytes.length + 1), this.below(bytes.length + 1)];
      const kind = this.below(6);
      if (kind > 3) {
        const pieces = bytes.toString('latin1').split(/([^\s{}=]+)/);
        const word = () => this.below(pieces.length >> 1) * 2 + 1;
        pieces[word()] = kind === 4 ? pieces[word()] : Buffer.from(this.soup(language, 2)).toString('latin1');
        bytes = Buffer.from(pieces.join(''), 'latin1');
        continue;
      }
      const inserts = [[], [this.below(256)], this.soup(language, 4), bytes.subarray(from, from + this.below(400))];
      const cut = kind === 0 ? this.below(60) : 0;
      bytes = Buffer.concat([bytes.subarray(0, at), Buffer.from(inserts[kind]), bytes.subarray(at + cut)]);
    }
    return bytes;
  }
}
