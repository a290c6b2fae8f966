/** The operations on a variable that `typed_pdx_write` offers. */
export type VariableOperation = 'set_variable' | 'change_variable' | 'multiply_variable' | 'divide_variable';

/** `effect = { <nameKey> = gold <valueKey> = 5 }` */
interface VariableEffect {
  effect: string;
  nameKey: string;
  valueKey: string;
}

/** A game's own words for what all the games do. What is left out, the game lacks or we do not know. */
export interface Vocabulary {
  /** Declares, at the top of an events file, what the ids of its events start with. */
  namespaceKey?: string;
  /** The one effect that fires every kind of event. Without it, each kind has its own, such as `country_event`. */
  fireEvent?: string;
  /** Whether the game tests an event over and over unless it `is_triggered_only`. */
  pollsEvents?: boolean;
  /** Whether `else_if` must follow its `if`, and not lie in it. Users' ignore comments then sit on the block around it. */
  checksBranchesByBlock?: boolean;
  /** What an iterator ranges over when no scope limits it. */
  widestRange?: 'galaxy' | 'world';
  saveScope?: string;
  clearScope?: string;
  variables?: Partial<Record<VariableOperation, VariableEffect>>;
  /** The sets, each written as in the rules, that hold the names of saved scopes. Script reads them all alike. */
  savedScopes?: readonly string[];
  /** Types, besides events and scripts, that get the saved scopes of what names them: a copy, or the very same. */
  inheritScopes?: Readonly<Record<string, 'copy' | 'share'>>;
  /** The sets, besides variables, whose names may follow a scope, as in `global.members`. */
  scopedNames?: readonly string[];
  /** For a function in a text's `[command]`, the sets from which its quoted argument comes. `*` stands for letters. */
  commandArguments?: Readonly<Record<string, readonly string[]>>;
  /** What, besides `GFX_`, precedes a definition's name in that of its icon. */
  spritePrefixes?: readonly string[];
  /** Types whose name is the key of their title, although the rules do not say so. */
  titledByName?: readonly string[];
  /** The groups of ideas that only script gives. The player picks from the others. */
  givenIdeas?: readonly string[];
}
