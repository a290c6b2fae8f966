/** Renames names of a real mod in memory, and searches the mod's text for what each rename leaves behind. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { LiveEngine } from '../../src/engine/live-engine';
import { findDeclarations, loadedFiles } from '../../src/engine/model/declarations';
import { symbolAtPosition } from '../../src/engine/model/position';
import { isNavigable, kindOf, locationOf, occurrenceAt, symbolSet } from '../../src/engine/model/symbol';
import { seededRandom } from './random';

const blank = (text: string) => ' '.repeat(text.length);
const withoutComment = (line: string) => line.replace(/"[^"]*"|#.*/g, (part) => (part[0] === '#' ? blank(part) : part));
const withoutProse = (line: string) =>
  withoutComment(line).replace(/".*/, (text) =>
    text.replace(/(\[[^\]]*\]|\$[^$ ]*\$)|./g, (_, markup) => markup ?? ' '),
  );

/** By word in lower case, where the mod's files have it. This uses none of the engine's parsers. */
function wordsOfMod(root: string, wanted: Set<string>) {
  const places = new Map<string, { file: string; line: number; character: number; text: string }[]>();
  for (const path of readdirSync(root, { recursive: true, encoding: 'utf8' })) {
    if (!/[\\/].*\.(txt|gui|gfx|asset|yml)$/.test(path)) continue;
    const file = join(root, path);
    const lines = new TextDecoder().decode(readFileSync(file)).split(/\r\n|\r|\n/);
    lines.forEach((text, line) => {
      if (!text.includes('_') && !text.includes('.')) return;
      const code = path.endsWith('.yml') ? withoutProse(text) : withoutComment(text);
      // A dot before a number joins, as in an event's id. A path is one word, and so is a constant.
      for (const { 0: word, index } of code.matchAll(
        /(?:(?<![\w$])@)?[\w\u0080-\uffff]+(?:(?:[-/\\]+|\.(?=\d))[\w\u0080-\uffff]+)*/g,
      )) {
        const key = word.toLowerCase();
        if (!wanted.has(key)) continue;
        if (!places.has(key)) places.set(key, []);
        places.get(key)!.push({ file, line, character: index, text });
      }
    });
  }
  return places;
}

/** One name of each kind in turn, so that rare kinds are tried too. Plain words, which mean many things, are left out. */
function pickNames({ project }: LiveEngine, count: number, seed: number) {
  const random = seededRandom(seed);
  const files = [...loadedFiles(project), ...loadedFiles(project, 'localisation')];
  const all = findDeclarations(project, {
    sets: { has: (set) => isNavigable(project, symbolSet(project, set)) && set !== project.sets.constant },
    files: files.filter(({ layer }) => layer.origin === 'workspace'),
  });
  const byKind = new Map<string, typeof all>();
  for (const each of all) {
    if (!/^[a-z]\w*(_\w*|\.\d+)$/i.test(project.names.text(each.name))) continue;
    const kind = kindOf(project, symbolSet(project, each.set));
    if (!byKind.has(kind)) byKind.set(kind, []);
    byKind.get(kind)!.push(each);
  }
  // The kinds that script names most freely come up more often.
  const kinds = [...byKind.keys()].sort().flatMap((kind) => {
    const isCommon = /flag$|variable|event_target|_scope$|^script|^static_value$|^event$/.test(kind);
    return Array<string>(isCommon ? 6 : 1).fill(kind);
  });
  const picked = new Map<string, (typeof all)[0] & { kind: string }>();
  for (let tries = 0; picked.size < count && tries < count * 10; tries++) {
    const kind = kinds[Math.floor(random() * kinds.length)];
    const ofKind = byKind.get(kind)!;
    const one = ofKind[Math.floor(random() * ofKind.length)];
    picked.set(project.names.text(one.name), { ...one, kind });
  }
  return picked;
}

export function renameMany(engine: LiveEngine, root: string, count: number, seed: number) {
  engine.allDiagnostics();
  const { project } = engine;
  const picked = pickNames(engine, count, seed);
  const words = wordsOfMod(root, new Set([...picked.keys()].map((name) => name.toLowerCase())));
  const kinds = new Set<string>();
  const result = { renamed: 0, sure: 0, doubtful: 0, otherMeaning: 0, refused: [] as string[], left: [] as string[] };
  for (const [name, { file, start, name: spelling, kind, set }] of picked) {
    const { range } = locationOf(project, occurrenceAt(project, file, start, spelling));
    const newName = /\.\d+$/.test(name) ? name.replace(/\d+$/, '98765') : 'quite_new_name';
    const plan = engine.query('rename', { file: file.absolute, position: range.start, newName });
    if ('refused' in plan) {
      result.refused.push(`${kind}: ${plan.refused}`);
      continue;
    }
    const [sure, doubtful] = [plan.edits, plan.doubtful].map((files) =>
      files.flatMap((each) =>
        each.edits.map(({ range }) => `${each.file} ${range.start.line} ${range.start.character}`),
      ),
    );
    const changed = new Set([...sure, ...doubtful]);
    kinds.add(kind);
    result.renamed++;
    result.sure += sure.length;
    result.doubtful += doubtful.length;
    for (const { file: path, line, character, text } of words.get(name.toLowerCase()) ?? []) {
      if (changed.has(`${path} ${line} ${character}`)) continue;
      const here = symbolAtPosition(project, { file: path, position: { line, character } });
      const meanings = here?.mentions.filter(({ role }) => role !== 'guess').map(({ symbol }) => symbol) ?? [];
      const isBuiltIn =
        here?.word && !here.word.inValue && here.visit?.block?.literal(project.names.fold(here.word.spelling));
      // Two things may share a name, but only if the mod defines the other one too.
      const isAnother = meanings.some(
        (other) =>
          (other.set !== symbolSet(project, set) ||
            (other.name !== spelling && kind === 'localisation') ||
            project.names.length(other.name) > name.length) &&
          (other.within ||
            other.set === project.sets.file ||
            project.index
              .about(project.names.fold(other.name))
              .some((fact) => symbolSet(project, fact.set) === other.set)),
      );
      if (isBuiltIn || isAnother) result.otherMeaning++;
      else result.left.push(`${kind} ${name}: ${path.slice(root.length)}:${line + 1} ${text.trim().slice(0, 120)}`);
    }
  }
  return { ...result, kinds: kinds.size };
}
