/** The checks on single entries. None depends on another entry, so any range of a file can be checked alone. */
import { Byte } from '../../base/byte';
import type { IntList } from '../../base/int-list';
import type { Name } from '../../base/names';
import { quote } from '../../base/quote';
import { Phase } from '../../db/summary';
import { Commands } from '../../resolve/localisation/commands';
import { Match } from '../../resolve/match';
import type { Project } from '../../resolve/project';
import { csvCell, type Entry, type LocalisationTable } from '../../syntax/localisation';
import { Markup, MarkupScanner } from '../../syntax/markup';
import type { SourceFile } from '../../vfs/source-file';
import { diagnostic } from '../diagnostic';
import type { Lint } from '../lint';
import type { Report } from '../report';
import { Characters, oddCharacter, oddKey } from './characters';
import { faultOfCommand } from './commands';
import { textExamples } from '../text-examples';
import { missingReference } from '../missing-texts';

/** The outcome of an entry that has a diagnostic. */
export const REPORTED = -1;

const PLACEHOLDERS = ['REPLACE_ME', 'TODO_CD'];
const PLACEHOLDER_LENGTHS = PLACEHOLDERS.reduce((bits, { length }) => bits | (1 << length), 0);

const placeholder = diagnostic({
  code: 'CW234',
  severity: 'info',
  topic: 'localisation',
  explanation: 'A text is the placeholder `REPLACE_ME` or `TODO_CD`.',
  advice: 'Write the real text.',
  examples: textExamples('a: "REPLACE_ME"', 'a: "Hello"'),
  message: ({ text }: { key: string; text: string }) => `This text is still the placeholder ${text}`,
  subject: ({ key }) => [key],
});

const selfReference = diagnostic({
  code: 'CW259',
  severity: 'error',
  topic: 'localisation',
  explanation: 'A text refers to itself.',
  advice: 'Refer to another key, or write the words out.',
  examples: textExamples('a: "$a$"', 'a: "$hello$"'),
  message: ({ key }: { key: string }) => `The text of ${quote(key)} refers to itself`,
  subject: ({ key }) => [key],
});

/** A language of the file: YML has one, CSV one in each column. Keys are looked up only in those selected. */
interface Language {
  name: string;
  column: number;
  keys?: Name;
}

/**
 * Checks the entries from `first` up to `after`. Appends their references, laid out as `Reference`, each with the offset
 * of the name itself.
 */
export function checkEntries(
  project: Project,
  file: SourceFile,
  first: Entry,
  after: Entry,
  report: Report,
  references: IntList,
  outcomes: Int32Array,
  lints: readonly Lint[] = [],
): void {
  const checker = new EntryChecker(
    project,
    file,
    report,
    references,
    lints.filter((lint) => lint.checkText),
  );
  const { format, languages } = project.game.localisation;
  const selected = project.plan.settings.languages;
  for (const name of format === 'csv' ? selected : [project.languageOf(file) ?? '']) {
    const keys = selected.includes(name) ? project.sets.localisation(name) : undefined;
    const language = { name, keys, column: format === 'csv' ? languages.indexOf(name) : -1 };
    for (let entry = first; entry < after; entry++) {
      const { size, unchecked } = report;
      checker.entry(entry, language);
      outcomes[entry] = report.size > size ? REPORTED : report.unchecked - unchecked;
    }
  }
}

class EntryChecker {
  private readonly bytes: Buffer;
  private readonly table: LocalisationTable;
  private readonly scanner: MarkupScanner;
  private readonly characters: Characters;
  private commands?: Commands = undefined;

  constructor(
    private readonly project: Project,
    private readonly file: SourceFile,
    private readonly report: Report,
    private readonly references: IntList,
    private readonly lints: readonly Lint[],
  ) {
    this.bytes = project.workspace.content(file).bytes;
    this.table = project.table(file);
    this.scanner = new MarkupScanner(this.bytes);
    this.characters = new Characters(this.bytes, project.workspace.encodingOf(file), project.dialect.escapesWideText);
  }

  entry(entry: Entry, language: Language): void {
    const { table } = this;
    if (language.column >= 0) {
      const { start, end } = csvCell(this.bytes, table, entry, language.column);
      this.text(table.key(entry), start, end, language);
    } else {
      this.key(table.key(entry), table.keyStart(entry));
      this.text(table.key(entry), table.textStart(entry), table.textEnd(entry), language);
    }
  }

  private key(key: Name, start: number): void {
    const end = start + this.project.names.length(key);
    const odd = this.characters.findOddKeyByte(start, end);
    if (odd < 0) return;
    const args = {
      key: this.project.lines(this.file).text(start, end),
      character: String.fromCharCode(this.bytes[odd]),
    };
    this.report.add(oddKey, { start, end }, args);
  }

  private text(key: Name, start: number, end: number, language: Language): void {
    const { scanner } = this;
    if (end - start < 32 && (PLACEHOLDER_LENGTHS >> (end - start)) & 1) this.placeholder(key, start, end, language);
    const odd = this.characters.findOdd(start, end);
    if (odd && (odd.kind !== 'rare' || language.keys !== undefined)) {
      const args = { key: this.project.names.text(key), kind: odd.kind, codePoint: odd.codePoint };
      this.report.add(oddCharacter, odd, args, { severity: odd.kind === 'rare' ? 'hint' : 'warning' });
    }
    if (language.keys !== undefined && this.lints.length > 0) {
      const source = { project: this.project, file: this.file, report: this.report };
      const text = this.bytes.toString('latin1', start, end);
      for (const lint of this.lints) lint.checkText?.(source, text, start);
    }
    scanner.open(start, end);
    for (let markup = scanner.next(); markup !== Markup.None; markup = scanner.next()) {
      if (markup === Markup.Reference) this.reference(key, language);
      else if (markup === Markup.Command) this.command(language);
      else if (markup === Markup.Constant) this.refer(this.project.sets.constant, this.name(), scanner.nameStart);
    }
  }

  private reference(key: Name, language: Language): void {
    const { project, scanner } = this;
    const spelling = this.name();
    const name = project.names.fold(spelling);
    this.refer(project.sets.localisationKey, spelling, scanner.nameStart);
    // The game's code fills in names that are all in capitals.
    if (language.keys === undefined || !this.hasLowerCase()) return;
    if (spelling === key) this.report.add(selfReference, scanner, { key: project.names.text(key) });
    else if (!project.has(language.keys, name)) this.missing(spelling, language);
  }

  private missing(spelling: Name, language: Language): void {
    const { names, plan } = this.project;
    const isReported = plan.closedWorld
      ? !this.isFilledIn(spelling)
      : names.indexOf(spelling, Byte.Dot) > 0 &&
        this.project.matcher(Phase.Check).membership.localised(spelling) === Match.No;
    if (isReported) this.reportMissing(spelling, language.name);
    else if (!plan.closedWorld) this.report.unchecked++;
  }

  /** The game also puts in the names of modifiers and other definitions, and the values of variables. */
  private isFilledIn(spelling: Name): boolean {
    const { names, rules } = this.project;
    const name = names.fold(spelling);
    if (this.project.setsWith(name).some((set) => rules.sets.find(set))) return true;
    const matcher = this.project.matcher(Phase.Check);
    const mark = matcher.references.length;
    const modifier = names.id(names.text(name).replace(/^mod(ifier)?_/, ''));
    const isModifier = [name, modifier].some((each) => matcher.member(rules.modifiers.set, each) === Match.Yes);
    matcher.references.length = mark;
    return isModifier;
  }

  private command(language: Language): void {
    const { nameStart, nameEnd } = this.scanner;
    this.commands ??= Commands.of(this.project);
    const { steps, references, unchecked, fault } = this.commands.at(this.bytes, nameStart, nameEnd);
    for (let i = 0; i < references.length; i++) {
      const { name, start } = steps[references[i].step];
      this.refer(references[i].set, name, nameStart + start);
    }
    if (language.keys === undefined) return;
    if (unchecked) this.report.unchecked++;
    if (!fault) return;
    const { start, end, name } = steps[fault.step];
    const place = { file: this.file, start: nameStart + start, end: nameStart + end };
    this.report.addAt(place, faultOfCommand(this.project, this.project.names.text(name), fault));
  }

  private name(): Name {
    return this.project.names.intern(this.bytes, this.scanner.nameStart, this.scanner.nameEnd);
  }

  private hasLowerCase(): boolean {
    const { bytes, scanner } = this;
    for (let i = scanner.nameStart; i < scanner.nameEnd; i++) if (bytes[i] >= 0x61 && bytes[i] <= 0x7a) return true;
    return false;
  }

  private refer(set: Name, spelling: Name, offset: number): void {
    this.references.pushThree(set, spelling, offset);
  }

  private placeholder(key: Name, start: number, end: number, language: Language): void {
    const text = this.bytes.toString('latin1', start, end);
    if (language.keys === undefined || !PLACEHOLDERS.includes(text)) return;
    this.report.add(placeholder, { start, end }, { key: this.project.names.text(key), text });
  }

  private reportMissing(spelling: Name, language: string): void {
    const { names, plan } = this.project;
    const key = names.text(spelling);
    // A plain word may be a value that the game's code fills in.
    const severity = plan.closedWorld && /[_.]/.test(key) ? 'error' : 'warning';
    this.report.add(missingReference, this.scanner, { key, language }, { severity });
  }
}
