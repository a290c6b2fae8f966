/** Looks for worse-than-linear time: one piece is repeated, then repeated four times as often. CPU time is compared. */
import { join } from 'node:path';
import type { LiveEngine } from '../../src/engine/live-engine';
import { Slot } from '../../src/engine/syntax/tree';
import { readAsEveryDump } from './formats';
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
  const shape = JSON.stringify([name, lead, piece, tail]);
  assertLinear(subject, shape, (bytes) => read(lead + piece.repeat(bytes / piece.length) + tail));
}

function assertLinear(subject: Subject, shape: string, work: (bytes: number) => void) {
  const time = (bytes: number) => milliseconds(() => work(bytes));
  subject.trying(shape, Buffer.alloc(0));
  const isSteep = () => {
    const long = time(4 * BYTES);
    return long > NOISE_MS && long > MOST_GROWTH * time(BYTES);
  };
  if (isSteep() && isSteep()) throw new Error(`Worse than linear: ${shape}`);
}

/** Repeats one statement of a real file where it stands, with a word of it misspelt or numbered. */
function statementGrowth(subject: Subject, dice: Dice) {
  const engine = open(subject, { closedWorld: dice.below(2) === 0 });
  const files = engine.project.loadedFiles().filter(({ kind }) => kind === 'script');
  return () => {
    const file = dice.pick(files);
    const tree = engine.project.tree(file);
    const node = dice.below(tree.nodes.length / Slot.Width) * Slot.Width;
    const lines = engine.project.lines(file);
    const [before, statement] = [lines.text(0, tree.start(node)), lines.text(tree.start(node), tree.end(node))];
    const after = lines.text(tree.end(node), lines.bytes.length);
    if (statement.length === 0 || statement.length > 2000) return;
    const words = statement.split(/(?<=\w)(?![\w.])/);
    const [word, gap, isNumbered] = [dice.below(words.length + 1), dice.pick([' ', '\n']), dice.below(2) === 0];
    const copy = (i: number) =>
      words.map((text, at) => (at === word ? `${text}x${isNumbered ? i : ''}` : text)).join('');
    const make = (bytes: number) => Array.from({ length: (2 * bytes) / statement.length }, (_, i) => copy(i)).join(gap);
    const shape = JSON.stringify([file.path, tree.start(node), copy(1).slice(0, 200), gap]);
    assertLinear(subject, shape, (bytes) => edit(engine, file.absolute, before + make(bytes) + after));
  };
}

function edit(engine: LiveEngine, file: string, text: string) {
  try {
    engine.setBuffer(file, text, true);
    assertSound(engine);
    askEverything(engine, file, text, text.length >> 1);
  } finally {
    engine.closeBuffer(file);
  }
}

export const GROWTH = {
  'statement-growth': statementGrowth,
  'parser-growth': (subject: Subject, dice: Dice) => () => {
    const [name, [language, parse]] = dice.pick(Object.entries(PARSERS));
    const leads = ['', dice.soup(language, 3)];
    compare(subject, dice, [name, language, leads], (text) => parse(Buffer.from(text)));
  },
  'dump-growth': (subject: Subject, dice: Dice) => () =>
    compare(subject, dice, ['dump', 'dump', ['', dice.soup('dump', 3)]], (text) => readAsEveryDump(Buffer.from(text))),
  'engine-growth': (subject: Subject, dice: Dice) => {
    const engine = open(subject, { closedWorld: true });
    const caller = 'caller = { inline_script = { script = fuzz A = b } a = { A = b } }';
    engine.setBuffer(join(subject.mod, 'common/scripted_effects/caller.txt'), caller, true);
    return () => {
      const place = dice.pick(PLACES);
      compare(subject, dice, place, (text) => edit(engine, join(subject.mod, place[0]), text));
    };
  },
};
