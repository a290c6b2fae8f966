/** How a code is declared. A diagnostic is kept as its code and plain arguments, and gets its words when it is shown. */
import { compare } from '../base/compare';
import { quote } from '../base/quote';
import type { Diagnostic, FixHint, Severity } from '../base/types';
import type { Reported } from '../db/summary';

/** Two texts of one file. A test checks that the first has the diagnostic and the second does not. */
export interface Examples {
  invalid: string;
  valid: string;
  /** By default, that of a scripted effect. */
  path?: string;
  /** The mod's other files, by path. Those under `rules/` add to the test's small set of rules. */
  beside?: Record<string, string>;
  /** By default, the first game that runs the lint. */
  game?: string;
}

export interface DiagnosticKind<Args extends object = object> {
  code: string;
  /** Tells apart the few declarations that share a code of the original CWTools. */
  variant?: string;
  /** A report, or a rule, may give another. */
  severity: Severity;
  /** Decides which tools an agent is sent to. */
  topic?: 'syntax' | 'localisation' | 'scope' | 'shader' | 'reference';
  explanation: string;
  /** What to do about it, for people and agents. */
  advice: string;
  /** Null where no text of a file can cause it. */
  examples: Examples | null;
  /** A suggestion is added to it as "Did you mean", with a quick fix. */
  message(args: Args): string;
  /** The mod's own words that the fault is about: no counts, expected forms or wording. Baselines store them. */
  subject(args: Args): (string | undefined)[];
  /** A quick fix that is worked out when it is asked for. */
  fix?(args: Args): FixHint | undefined;
  /** The title of the quick fix whose edits a report gives. */
  editsTitle?(args: Args): string;
  fades?: boolean;
  /** No comment on a line can hide it. */
  isAboutWholeFile?: boolean;
  /** Advice on style: a file gets it only a few times, and never for what an inline script expands to. */
  isStyle?: boolean;
  /** A vaguer code, which is dropped where this one is reported on the same statement. */
  replaces?: string;
}

/** What any diagnostic's arguments may hold besides its own. */
interface CommonArgs {
  variant?: string;
  suggestion?: string;
  /** The hidden file that defines the name which is missing. */
  droppedWith?: string;
}

const MAX_SUBJECT_LENGTH = 200;
const declared = new Map<string, DiagnosticKind>();

/** Declares a code. Annotate the parameter of `message`, and the type of the arguments follows from it. */
export function diagnostic<Args extends object>(kind: DiagnosticKind<Args>): DiagnosticKind<Args> {
  const key = kind.code + (kind.variant ?? '');
  if (declared.has(key)) throw new Error(`${key} is declared twice.`);
  declared.set(key, kind);
  return kind;
}

export const declaredKinds = (): DiagnosticKind[] =>
  [...declared].sort(([a], [b]) => compare(a, b)).map(([, kind]) => kind);

export const isAboutWholeFile = (code: string): boolean => declared.get(code)?.isAboutWholeFile ?? false;

export type Explanation = Pick<DiagnosticKind, 'topic' | 'explanation' | 'advice'> & {
  example?: Pick<Examples, 'invalid' | 'valid'>;
};

export function explain(code: string): Explanation | undefined {
  const kind = declared.get(code);
  if (!kind) return undefined;
  const { topic, explanation, advice, examples } = kind;
  return {
    topic,
    explanation,
    advice,
    ...(examples && { example: { invalid: examples.invalid, valid: examples.valid } }),
  };
}

export type Coded = Pick<Reported, 'code' | 'args'>;

export const kindOf = ({ code, args }: Coded): DiagnosticKind =>
  declared.get(code + ((args as CommonArgs).variant ?? '')) as DiagnosticKind;

export function messageOf(coded: Coded): string {
  const { suggestion, droppedWith } = coded.args as CommonArgs;
  const message = kindOf(coded).message(coded.args);
  if (droppedWith) return `${message}. It is defined in ${droppedWith}, which a mod replaces`;
  return suggestion === undefined ? message : `${message}. Did you mean ${quote(suggestion)}?`;
}

export function subjectOf(coded: Coded): string[] {
  const subject: string[] = [];
  for (const word of kindOf(coded).subject(coded.args))
    if (word !== undefined) subject.push(word.slice(0, MAX_SUBJECT_LENGTH));
  return subject;
}

/** Equal for two reports of one fault, wherever in a file they stand and however they are worded. */
export const identityOf = ({ code, subject }: Pick<Diagnostic, 'code' | 'subject'>): string =>
  `${code}\0${subject.join('\0')}`;

export function show(reported: Reported): Diagnostic {
  const { range, severity, code, args, related, edits } = reported;
  const kind = kindOf(reported);
  const { suggestion } = args as CommonArgs;
  const shown: Diagnostic = { range, severity, code, message: messageOf(reported), subject: subjectOf(reported) };
  let fix = kind.fix?.(args);
  if (edits && kind.editsTitle) fix = { kind: 'edits', title: kind.editsTitle(args), edits };
  if (suggestion !== undefined) fix = { kind: 'replace', text: suggestion };
  if (fix) shown.fix = fix;
  if (related) shown.related = related;
  if (kind.fades) shown.fades = true;
  return shown;
}
