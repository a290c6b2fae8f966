import type { Project } from '../../resolve/project';
import { miss, type Miss } from '../answer';

const preface = (
  title: string,
): string => `# What CWTools Bridge learned from the script of ${title}, beyond the rules, its corrections and the dumps.
# An example is a place in the game that needs the rule below it. Besides plain CWT, it uses:
#   amend = { }   adds its rules to the blocks that the option "at" leads to, key by key
#   as_before     gives the earlier rules for a key other options; scopes are added to theirs

`;

/** The rules that were learned from the game, as CWT for the maintainers of the community's. */
export function learnedRules({ rules, game, workspace }: Project): { text: string } | Miss {
  const learned = rules.files.find(({ origin }) => origin === 'learned');
  if (learned && workspace.gameCopy.isLoaded) return { text: preface(game.title) + learned.bytes.toString() };
  return miss('rules_source_empty', 'Nothing was learned, because that takes both the game and its rules.');
}
