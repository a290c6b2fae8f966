/** Whether an identifier exists, and as what. */
import type { Name } from '../../base/names';
import { Phase } from '../../db/summary';
import { wordsLike } from '../../model/occurrences';
import type { SourceFile } from '../../vfs/source-file';
import type { Project } from '../../resolve/project';
import { kindOf, type SymbolId } from '../../model/symbol';
import { miss, nearestNames, type Miss } from '../answer';
import { nearestMembers } from './members';
import { builtInAs, definitionHits, symbolsNamed, symbolsUsed, type DefinitionHit } from './navigation';
import { namedSets } from './workspace-index';

export interface Verification {
  matches: DefinitionHit[];
  builtInAs: string[];
  /** Enums whose values the rules list. */
  listedIn: string[];
  /** Kinds that it exists as, though not where or as what was asked. */
  elsewhere: string[];
  usedAs: string[];
  /** A file of the game in which it is a key or a value, though no definition was found. */
  usedByGameIn?: string;
  /** Nothing that could define it is left out. */
  closedWorld: boolean;
  nearest: string[];
}

export interface IdentifierCheck {
  identifier: string;
  typeName?: string;
  directory?: string;
  fileExtensions?: string[];
  includeVanilla: boolean;
  caseSensitive: boolean;
  limit: number;
}

/** The rules trail the game, so a word that its own script writes may be built in although they do not list it. */
function gameFileWith(project: Project, word: string): SourceFile | undefined {
  const name = project.names.spelling(word);
  return [...project.referrers(project.names.fold(name)), ...project.loadedFiles()].find((file) => {
    if (file.layer.origin !== 'vanilla') return false;
    const { content } = file;
    const [place] = wordsLike(project, name, [file]);
    // The game's text is too large to keep.
    file.content = content;
    return place !== undefined;
  });
}

export function verifyIdentifier(project: Project, request: IdentifierCheck): Verification | Miss {
  const { names, rules, index } = project;
  const { identifier, directory = '', fileExtensions = [], limit } = request;
  const typeName = request.typeName?.toLowerCase().replace(/^<|>$/g, '');
  const subtype = typeName?.includes('.') ? names.id(`<${typeName}>`) : undefined;
  const symbols = symbolsNamed(project, identifier);
  const name = names.id(identifier);
  const isOfType = ({ set }: SymbolId): boolean =>
    !typeName ||
    (subtype === undefined
      ? kindOf(project, set) === typeName
      : rules.typeOfSet.get(subtype)?.set.id === set && index.has(subtype, name));
  const isPlaced = ({ file, origin, name: spelt }: DefinitionHit): boolean => {
    const key = project.workspace.find(file)?.key ?? '';
    return (
      (request.includeVanilla || origin !== 'vanilla') &&
      (!request.caseSensitive || spelt === identifier) &&
      key.includes(directory.toLowerCase().replaceAll('\\', '/')) &&
      (fileExtensions.length === 0 || fileExtensions.some((extension) => key.endsWith(extension.toLowerCase())))
    );
  };
  const matches = definitionHits(project, symbols.filter(isOfType), 200).filter(isPlaced).slice(0, limit);
  const isAsked = (kind: string): boolean => !typeName || kind === typeName;
  const builtIn = builtInAs(project, identifier);
  const listed = rules.sets
    .all()
    .filter(({ fixed, label }) => fixed.has(name) && label !== rules.modifiers.set.label)
    .map((set) => set.name);
  const known = [...namedSets(project), project.sets.localisationKey].map((set) => kindOf(project, set));
  const kinds = [
    ...known,
    ...rules.sets
      .all()
      .filter(({ declared }) => declared)
      .map((set) => set.name),
    'trigger',
    'effect',
    'modifier',
    'scope_change',
  ];
  if (typeName && !kinds.includes(typeName))
    return miss(
      'type_not_found',
      `There is no type "${request.typeName}". Leave typeName out to search them all.`,
      nearestNames(typeName, kinds),
    );
  const answer = {
    matches,
    builtInAs: builtIn.filter(isAsked),
    listedIn: listed.filter(isAsked),
    closedWorld: project.plan.closedWorld,
  };
  if (matches.length + answer.builtInAs.length + answer.listedIn.length > 0)
    return { ...answer, elsewhere: [], usedAs: [], nearest: [] };
  const among = namedSets(project).filter(
    (set) => isAsked(kindOf(project, set)) || rules.typeOfSet.get(subtype ?? 0)?.set.id === set,
  );
  const elsewhere = [...symbols.map(({ set }) => kindOf(project, set)), ...builtIn, ...listed];
  const mayHaveMore = (id: Name): boolean => {
    const set = rules.sets.find(id);
    return set !== undefined && project.matcher(Phase.Check).membership.mayHaveMore(set);
  };
  return {
    ...answer,
    closedWorld: answer.closedWorld && !among.some(mayHaveMore),
    usedByGameIn: elsewhere.length === 0 ? gameFileWith(project, identifier)?.path : undefined,
    elsewhere,
    usedAs: symbolsUsed(project, identifier).map(({ set }) => kindOf(project, set)),
    nearest: nearestMembers(project, identifier, new Set(among)).filter((near) => near !== identifier),
  };
}
