/** Learns the `[commands]` of the game's texts that the rules, or their dump of data types, lack. */
import { addTo } from '../base/add-to';
import { Commands } from '../resolve/localisation/commands';
import type { Project } from '../resolve/project';
import type { SourceFile } from '../vfs/source-file';
import type { RuleWriter } from './rule-writer';

/** One with arguments is not judged step by step. */
const PLAIN_COMMAND = /\[([\w.:]+)[\]|]/g;
/** The game's texts have many slips of their own, but few of those recur in so many files. */
const FILES_OF_A_DOUBTFUL_WORD = 3;

export function* learnCommands(project: Project, files: readonly SourceFile[], writer: RuleWriter): Generator<void> {
  const { names, workspace, plan } = project;
  // Translations repeat the slips of the original.
  const texts = files.filter(
    (file) => file.kind === 'localisation' && project.languageInName(file) === plan.settings.languages[0],
  );
  const filesByCommand = new Map<string, SourceFile[]>();
  for (const file of texts) {
    for (const [, command] of workspace.content(file).bytes.toString('latin1').matchAll(PLAIN_COMMAND))
      if (filesByCommand.get(command)?.at(-1) !== file) addTo(filesByCommand, command, file);
    yield;
  }
  const { judge } = Commands.of(project);
  /** By `Type.Member` in the newer games, and by the word alone in the older ones. */
  const unknown = new Map<string, { isDoubtful: boolean; files: Set<SourceFile> }>();
  for (const [command, holders] of judge ? filesByCommand : []) {
    const steps = command.split('.');
    const fault = judge?.(steps.map(names.spelling, names), false).fault;
    if (!fault || fault.kind === 'misplacedLink') continue;
    const word = steps[fault.step];
    const isMember = fault.kind === 'unknownMember';
    if (!(isMember ? /^\w+$/.test(word) : fault.expected === 'command' && /^Get[A-Z]\w*$/.test(word))) continue;
    const key = isMember ? `${fault.type}.${word}` : word;
    const isDoubtful = !isMember || fault.slip !== undefined;
    unknown.set(key, { isDoubtful, files: new Set([...(unknown.get(key)?.files ?? []), ...holders]) });
    yield;
  }
  for (const [value, { isDoubtful, files }] of unknown)
    if (!isDoubtful || files.size >= FILES_OF_A_DOUBTFUL_WORD)
      writer.declare(project.dialect.jomini ? 'data_members' : 'localisation_commands', { value });
}
