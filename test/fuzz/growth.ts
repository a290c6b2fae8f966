/** Looks for worse-than-linear time: one piece is repeated, then repeated four times as often. CPU time is compared. */
import assert from 'node:assert/strict';
import { join } from 'node:path';
import type { Dice, Language } from './inputs';
import { askEverything, assertSound, open, PARSERS, type Subject } from './targets';

const BYTES = 40_000;
/** Linear is 4, quadratic 16. */
const MOST_GROWTH = 9;
const NOISE_MS = 150;

/** Where in which file a piece is repeated. The example mod's rules know these places. */
const PLACES: [file: string, language: Language, leads: string[]][] = [
  ['common/scripted_effects/fuzz.txt', 'script', ['', 'a = { ', 'a = { set_country_flag = ', 'a = { b = "']],
  ['common/inline_scripts/fuzz.txt', 'script', ['', 'set_country_flag = ']],
  ['localisation/english/fuzz_l_english.yml', 'localisation', ['l_english:\n', 'l_english:\n k:0 "']],
  ['gfx/FX/fuzz.shader', 'shader', ['', 'Code [[ ']],
];

function milliseconds(work: () => void) {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

function compare(
  subject: Subject,
  dice: Dice,
  [name, language, leads]: (typeof PLACES)[0],
  read: (text: string) => void,
) {
  const [lead, piece, tail] = [dice.pick(leads), dice.soup(language, 3), dice.soup(language, 2)];
  const time = (bytes: number) => milliseconds(() => read(lead + piece.repeat(bytes / piece.length) + tail));
  const shape = JSON.stringify([name, lead, piece, tail]);
  subject.trying(shape, Buffer.alloc(0));
  const isSteep = () => {
    const long = time(4 * BYTES);
    return long > NOISE_MS && long > MOST_GROWTH * time(BYTES);
  };
  assert(!(isSteep() && isSteep()), `Worse than linear: ${shape}`);
}

export const GROWTH = {
  'parser-growth': (subject: Subject, dice: Dice) => () => {
    const [name, [language, parse]] = dice.pick(Object.entries(PARSERS));
    const leads = ['', dice.soup(language, 3)];
    compare(subject, dice, [name, language, leads], (text) => parse(Buffer.from(text)));
  },
  'engine-growth': (subject: Subject, dice: Dice) => {
    const engine = open(subject, { closedWorld: true });
    const caller = 'caller = { inline_script = { script = fuzz A = b } a = { A = b } }';
    engine.setBuffer(join(subject.mod, 'common/scripted_effects/caller.txt'), caller, true);
    return () => {
      const place = dice.pick(PLACES);
      const file = join(subject.mod, place[0]);
      try {
        compare(subject, dice, place, (text) => {
          engine.setBuffer(file, text, true);
          assertSound(engine);
          askEverything(engine, file, text, text.length >> 1);
        });
      } finally {
        engine.closeBuffer(file);
      }
    };
  },
};
