/** Learns the `[commands]` of the game's texts that the rules, or their dump of data types, lack. */
import { NameMap } from '../base/name-map';
import { type Command, Commands } from '../resolve/localisation/commands';
import type { Project } from '../resolve/project';
import { Markup, MarkupScanner } from '../syntax/markup';
import type { SourceFile } from '../vfs/source-file';
import type { RuleWriter } from './rule-writer';

/** The game's texts have many slips of their own, but few of those recur in so many files. */
const FILES_OF_A_DOUBTFUL_WORD = 3;

interface Unknown {
  /** `Type.Member` in the newer games, and the word alone in the older ones. */
  word: string;
  isDoubtful: boolean;
}

export function* learnCommands(project: Project, files: readonly SourceFile[], writer: RuleWriter): Generator<void> {
  const { names, workspace, plan, game, dialect } = project;
  if (!dialect.hasTextCommands) return;
  const commands = Commands.of(project);
  const unknownIn = new NameMap<Unknown | null>();
  const filesByWord = new Map<string, Set<SourceFile>>();
  const learned = new Set<string>();
  for (const file of files) {
    if (file.kind !== 'localisation') continue;
    // Translations repeat the slips of the original. A CSV file has all languages.
    if (game.localisation.format === 'yml' && project.languageInName(file) !== plan.settings.languages[0]) continue;
    const { bytes } = workspace.content(file);
    const table = project.table(file);
    const scanner = new MarkupScanner(bytes);
    for (let entry = 0; entry < table.count; entry++) {
      scanner.open(table.textStart(entry), table.textEnd(entry));
      for (let markup = scanner.next(); markup !== Markup.None; markup = scanner.next()) {
        if (markup !== Markup.Command) continue;
        const { nameStart: start, nameEnd: end } = scanner;
        const written = names.intern(bytes, start, end);
        let unknown = unknownIn.get(written);
        if (unknown === undefined)
          unknown = unknownIn.set(written, unknownOf(project, commands.judged(bytes, start, end)));
        if (!unknown) continue;
        const holders = (filesByWord.get(unknown.word) ?? new Set<SourceFile>()).add(file);
        filesByWord.set(unknown.word, holders);
        if (!unknown.isDoubtful || holders.size >= FILES_OF_A_DOUBTFUL_WORD) learned.add(unknown.word);
      }
    }
    yield;
  }
  for (const value of learned) writer.declare(dialect.jomini ? 'data_members' : 'localisation_commands', { value });
}

function unknownOf({ names }: Project, { fault, steps }: Command): Unknown | null {
  if (!fault || fault.kind === 'misplacedLink') return null;
  const word = names.text(steps[fault.step].name);
  if (fault.kind === 'unknownStep')
    return fault.expected === 'command' && /^Get[A-Z]\w*$/.test(word) ? { word, isDoubtful: true } : null;
  return /^\w+$/.test(word) ? { word: `${fault.type}.${word}`, isDoubtful: fault.slip !== undefined } : null;
}
