/** What is fuzzed. A target prepares once, and gives a function that tries one input and throws on a fault. */
import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { coloursOfText, foldsOfText, formatText, openEngine, type GameId } from '../../src/engine/api';
import type { LiveEngine } from '../../src/engine/live-engine';
import { parseShader } from '../../src/engine/shaders/syntax/parser';
import { parseCsv, parseYml } from '../../src/engine/syntax/localisation';
import { Names } from '../../src/engine/base/names';
import { parseScript } from '../../src/engine/syntax/parser';
import { ROOT } from '../../src/engine/syntax/tree';
import { planFor } from '../support/plan';
import type { Dice, Language } from './inputs';

export interface Subject {
  game: GameId;
  mod: string;
  rules: string;
  /** An empty folder. */
  scratch: string;
  /** Hears of each input before it is tried. */
  trying(name: string, bytes: Buffer): void;
}

const SAMPLE_BYTES = 20_000;
const EXTENSIONS = {
  script: /\.(txt|gui|gfx)$/,
  localisation: /\.(yml|csv)$/,
  rules: /\.cwt$/,
  shader: /\.(shader|fxh)$/,
};
const AT_POSITION = 'completion hover definition references highlights callableAt callers callees prepareRename rename';
const OF_FILE = 'overridden outline semanticTokens inlayHints fileLinks quickFixes';

export const filesIn = (folder: string, pattern: RegExp) =>
  (readdirSync(folder, { recursive: true }) as string[])
    .sort()
    .flatMap((path) => (pattern.test(path) ? join(folder, path) : []));
const languageOf = (file: string) =>
  (Object.keys(EXTENSIONS) as Language[]).find((name) => EXTENSIONS[name].test(file));
const sample = (file: string) => readFileSync(file).subarray(0, SAMPLE_BYTES);

function spansOfTree(tree) {
  const spans = [...tree.problems];
  const visit = (node) => {
    spans.push({ start: tree.start(node), end: tree.end(node) });
    if (tree.hasBody(node)) tree.children(node).forEach(visit);
  };
  visit(ROOT);
  return spans;
}

const spansOfTable = (table) => [
  ...table.problems,
  ...Array.from({ length: table.count }, (_, entry) => ({ start: table.textStart(entry), end: table.textEnd(entry) })),
];

/** Each gives the spans that it found. */
export const PARSERS: Record<string, [Language, (bytes: Buffer) => { start: number; end: number }[]]> = {
  script: ['script', (bytes) => spansOfTree(parseScript(bytes, new Names('utf8')))],
  cwt: ['rules', (bytes) => spansOfTree(parseScript(bytes, new Names('utf8'), 'rules'))],
  yml: ['localisation', (bytes) => spansOfTable(parseYml(bytes, new Names('utf8')))],
  csv: ['localisation', (bytes) => spansOfTable(parseCsv(bytes, new Names('windows-1252')))],
  shader: [
    'shader',
    (bytes) => {
      const { declarations, includes, uses, problems } = parseShader(bytes, 'utf8');
      return [declarations, includes, uses, problems].flat();
    },
  ],
};

function parser(name: string) {
  const [language, parse] = PARSERS[name];
  return (subject: Subject, dice: Dice) => {
    const files = filesIn(language === 'rules' ? subject.rules : subject.mod, EXTENSIONS[language]);
    return () => {
      const isSoup = files.length === 0 || dice.below(2) === 0;
      const bytes = isSoup ? Buffer.from(dice.soup(language, 200)) : dice.mutate(sample(dice.pick(files)), language);
      subject.trying(name, bytes);
      const outside = parse(bytes).find(({ start, end }) => !(start >= 0 && start <= end && end <= bytes.length));
      assert.equal(outside, undefined);
    };
  };
}

export function open({ mod, rules, game }: Omit<Subject, 'scratch' | 'trying'>, plan = {}) {
  const engine = openEngine(planFor(mod, { game, rulesFolder: rules, ...plan })) as LiveEngine;
  assertSound(engine);
  return engine;
}

export function assertSound(engine: LiveEngine) {
  for (const { range, message } of engine.allDiagnostics().flatMap(({ diagnostics }) => diagnostics)) {
    const { start, end } = range;
    assert(start.character >= 0 && (end.line - start.line || end.character - start.character) >= 0, message);
    assert(message.length < 5000, `A message has ${message.length} characters: ${message.slice(0, 60)}`);
  }
  for (const { failure } of engine.project.workspace.files) if (failure) throw new Error(failure);
}

/** Every editor query, at an offset of a file's text. */
export function askEverything(engine: LiveEngine, file: string, text: string, offset: number) {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  const position = { line: lines.length - 1, character: lines.at(-1).length };
  const range = { start: { line: 0, character: 0 }, end: position };
  const options = { newName: 'other', includeDeclaration: true, texts: true, scopes: true, textTemplate: '' };
  const params = { file, position, range, ...options, diagnostics: engine.diagnostics(file) };
  for (const name of `${AT_POSITION} ${OF_FILE}`.split(' ')) engine.query(name as never, params as never);
  assert(engine.query('semanticTokens', { file }).every((number) => number >= 0));
  assert((engine.query('completion', params)?.range.start.character ?? 0) >= 0);
  for (const read of [foldsOfText, coloursOfText]) read({ file, text });
  formatText({ file, text }, { tabSize: 4, insertSpaces: false });
}

/** Edits one file after another in a loaded project. */
function editing(asks: boolean, rulesOnly = false) {
  return (subject: Subject, dice: Dice) => {
    const plan = { rulesOnly, closedWorld: !rulesOnly && dice.below(2) === 0 };
    const engine = open(rulesOnly ? { ...subject, mod: subject.rules } : subject, plan);
    const files = engine.project.loadedFiles().filter((file) => languageOf(file.key));
    return () => {
      const { absolute, key } = dice.pick(files);
      const bytes = dice.mutate(sample(absolute), languageOf(key));
      const text = new TextDecoder().decode(bytes);
      subject.trying(key, bytes);
      try {
        engine.setBuffer(absolute, text, true);
        assertSound(engine);
        if (asks) askEverything(engine, absolute, text, dice.below(text.length + 1));
      } finally {
        engine.closeBuffer(absolute);
      }
    };
  };
}

/** Loads the mod anew, on rules of which a third of the files are mutated. */
function rules(subject: Subject, dice: Dice) {
  cpSync(subject.rules, subject.scratch, { recursive: true });
  const files = filesIn(subject.scratch, /\.(cwt|log)$/);
  return () => {
    const originals = new Map(files.filter(() => dice.below(3) === 0).map((file) => [file, readFileSync(file)]));
    for (const [file, original] of originals) {
      const bytes = dice.mutate(original, 'rules');
      subject.trying(file, bytes);
      writeFileSync(file, bytes);
    }
    try {
      open({ ...subject, rules: subject.scratch }, { closedWorld: dice.below(2) === 0 });
    } finally {
      for (const [file, original] of originals) writeFileSync(file, original);
    }
  };
}

export const TARGETS: Record<string, (subject: Subject, dice: Dice) => () => void> = {
  ...Object.fromEntries(Object.keys(PARSERS).map((name) => [name, parser(name)])),
  engine: editing(false),
  queries: editing(true),
  'rule-queries': editing(true, true),
  rules,
};
