import type { Severity } from '../model';

const row = (severity: Severity, summary: string): { severity: Severity; summary: string } => ({ severity, summary });

/** Every diagnostic, under the numbers that users keep in their ignore lists. A rule may set another severity. */
export const CATALOGUE = {
  CW001: row('error', 'A syntax error in script or localisation.'),
  CW100: row('warning', 'A localisation key is missing in a selected language.'),
  CW113: row('error', 'A file does not exist. A warning when it exists in other letter case.'),
  CW122: row('info', 'A quoted text is also a localisation key, so the quotes are probably a slip.'),
  CW239: row('warning', 'Nothing refers to a definition that should be used.'),
  CW240: row('error', 'A value does not fit its field. A warning for a flag or variable that is never set.'),
  CW242: row('error', 'A required key is missing. A warning when a key occurs too often.'),
  CW243: row('error', 'A chain ends in a scope that the field does not take.'),
  CW244: row('error', 'A value is not a scope or a chain of links.'),
  CW245: row('error', 'A link is used from the wrong scope.'),
  CW246: row('warning', 'A variable is never set.'),
  CW247: row('error', 'A trigger, effect or modifier is used in the wrong scope.'),
  CW249: row('warning', 'A value is neither a number in range nor a known variable or value.'),
  CW261: row('error', 'A name that must be unique is defined twice in one mod.'),
  CW262: row('error', 'An unexpected `key = value`. A warning when only a missing game could define the key.'),
  CW263: row('error', 'An unexpected `key = { }`. A warning when only a missing game could define the key.'),
  CW264: row('error', 'An unexpected bare value.'),
  CW265: row('error', 'An unexpected bare block.'),
  CW267: row('error', 'A value is not the name of a trigger, effect or modifier.'),
  CW268: row('warning', 'A localisation text has a quote at one end only, or words after the closing one.'),
  CW270: row('warning', 'A number has more than three decimals where the game keeps only three.'),
  CW271: row('warning', 'A fraction stands where a whole number or variable belongs.'),
  CW272: row('error', 'The rules mark this form as a mistake, and say why.'),
  CW273: row('warning', 'A generated modifier has no modifier type.'),
  CW274: row('error', 'An inline script is missing, cyclic, too deep, or has faults where this call pastes it.'),
  CW277: row('warning', 'A file was not checked, or only in part, or has too many diagnostics to list.'),
  CW278: row('error', 'The arguments of a call make the scripted effect or trigger faulty.'),
  CW998: row('info', 'The rules name an enum that they do not define, so a value cannot be checked.'),
  CW999: row('error', 'A fault with no code of its own, such as missing quotes or a scope where a number belongs.'),
};

export type Code = keyof typeof CATALOGUE;
