/** The edits that agents may ask for, and what comes back. Words have been checked by the caller; text has not. */
import type { GameId, TextEdit } from '../../base/types';
import type { Encoding } from '../../base/encoding';
import type { VariableOperation } from '../../schema/vocabulary';
import type { Operator } from '../../syntax/tree';

export type ScriptValue =
  | { kind: 'identifier' | 'string'; value: string }
  | { kind: 'number'; value: number }
  | { kind: 'boolean'; value: boolean }
  | { kind: 'list'; values: ScriptValue[] }
  | { kind: 'block'; entries: ScriptEntry[] };

export interface ScriptEntry {
  key: string;
  operator?: Exclude<Operator, ''>;
  value: ScriptValue;
}

export interface PathStep {
  key: string;
  /** Counts from 1. Left out, the key must be unique in its block. */
  occurrence?: number;
}

export type FieldChange =
  | { action: 'set'; path: PathStep[]; value: ScriptValue }
  | { action: 'delete'; path: PathStep[] }
  | { action: 'append'; path?: PathStep[]; entry: ScriptEntry };

export type Addition = { containerPath?: string[] } & (
  | { operation: 'add_event_call'; callType: string; eventId: string; days?: number }
  | { operation: 'add_event_option'; name: string; fields?: ScriptEntry[] }
  | { operation: 'append_trigger_condition'; condition: ScriptEntry }
  | {
      operation: 'instantiate_inline_script' | 'add_scripted_effect_call' | 'add_scripted_trigger_call';
      script: string;
      arguments?: ScriptEntry[];
    }
  | { operation: 'add_on_action_entry'; entry: ScriptEntry }
  | { operation: 'bind_event_target' | 'clear_event_target'; eventTarget: string }
  | { operation: 'add_variable_transition'; transition: VariableOperation; variable: string; value: ScriptValue }
);

export type TypedOperation =
  | { operation: 'clone_definition'; source: string; newSymbol: string; overrides?: FieldChange[] }
  | ({ target: string } & (
      | { operation: 'set_definition_field'; path: PathStep[]; value: ScriptValue }
      | { operation: 'delete_definition_field'; path: PathStep[] }
      | { operation: 'add_definition_field'; path: PathStep[]; entry: ScriptEntry }
      | Addition
    ));

export interface LocalisationText {
  key: string;
  value: string;
  number?: number;
  comment?: string;
}

/** A file that defines a localisation key. */
export interface TextHolder {
  key: string;
  language: string;
  /** From the root of the file's layer. */
  path: string;
  /** The name of the game or dependency. Undefined for the mod that is being edited. */
  layer?: string;
}

export interface LocalisationEdit {
  kind: 'localise';
  /** From the root of the file's mod, with forward slashes. */
  path: string;
  /** Header names without `l_`. A YML file holds one, a CSV file all. */
  languages: string[];
  entries: LocalisationText[];
  /** Those of `languages` in which only missing texts are written, and existing ones stay. */
  fillOnly?: string[];
  /** Keys that other files gain from edits which are not on disk yet. */
  stagedElsewhere?: TextHolder[];
  /** A translation may have other variables, commands and markup than its source. */
  acceptsOtherMarkup?: boolean;
}

/** One file's part of an edit that the engine has worked out, such as a rename. */
export interface RangesEdit {
  kind: 'ranges';
  edits: TextEdit[];
  /** Of the text that the ranges are in. Undefined for a new file. */
  stamp?: string;
  renames?: { from: string; to: string };
  summary: string;
}

export type Edit =
  | { kind: 'typed'; operation: TypedOperation }
  | { kind: 'create'; content: string }
  | { kind: 'replace'; oldString: string; newString: string }
  | RangesEdit
  | LocalisationEdit;

export interface EditRequest {
  file: string;
  game: GameId;
  edit: Edit;
  /** What to edit. For an unsaved buffer, its text as UTF-8. */
  bytes: Buffer;
  /** For an unsaved buffer: the file on disk, whose encoding will have to hold the new text. */
  saved?: Buffer;
}

/** Replaces a range of bytes. `bytes` has one character for each new byte. */
export interface Splice {
  start: number;
  end: number;
  bytes: string;
}

export interface EditPlan {
  /** In order, and not overlapping. */
  splices: Splice[];
  summary: string;
  texts?: {
    added: TextHolder[];
    /** Existing texts that stay as they are, in the languages of `fillOnly`. */
    kept: { key: string; language: string }[];
    /** The other files that define a key which the edit writes. */
    alsoIn: TextHolder[];
  };
  /** Where a translation differs from its source. */
  translationNotes?: string[];
  /** How many more faults the parser finds afterwards, or `clean` for none at all. Only raw text can add any. */
  syntaxErrorsAdded?: number | 'clean';
}

/** `encoding` is that of the file on disk. */
export type EditOutcome = { encoding: Encoding } & (EditPlan | { refused: { code: string; message: string } });

export class EditRefused extends Error {
  constructor(
    message: string,
    readonly code: string = 'invalid_arguments',
  ) {
    super(message);
  }
}
