/** Edits that an agent asks for by a name or a line, where an editor has a cursor. They may span several files. */
import { uniqueBy } from '../../base/collections';
import type { Diagnostic, FileEdit } from '../../base/types';
import { declarationsOf } from '../../model/declarations';
import { definitionFor, definitionsIn, type Definition } from '../../model/definitions';
import { placesDefining } from '../../model/occurrences';
import { readableFile } from '../../model/position';
import { referencesTo } from '../../model/references';
import { kindOf, placeKey, type SymbolId } from '../../model/symbol';
import type { Project } from '../../resolve/project';
import type { Place } from '../../vfs/source-file';
import { isMiss, lineAt, miss, type Line, type Miss } from '../answer';
import { nearestMembers } from '../lookup/members';
import { symbolsNamed } from '../lookup/navigation';
import { namedSets } from '../lookup/workspace-index';
import { quickFixes } from '../edits/quick-fixes';
import { moveOrDelete } from '../edits/relocate';
import { rename } from '../edits/rename';
import { EditRefused, type RangesEdit } from '../edits/request';
import { textStamp } from '../edits/ranges';

export interface Named {
  name: string;
  /** Such as `event` or `country_flag`, where several kinds of thing have the name. */
  type?: string;
  /** Where several files define it. */
  file?: string;
}

export type ProjectEdits = { file: string; edit: RangesEdit }[];

function stamped(project: Project, files: FileEdit[], summary: string, renames?: RangesEdit['renames']): ProjectEdits {
  return files.map(({ file, edits }) => {
    const known = project.workspace.find(file);
    const stamp = known?.exists ? textStamp(project.lines(known)) : undefined;
    return { file, edit: { kind: 'ranges', edits, stamp, summary, renames } };
  });
}

/** A text that shares a definition's name is meant only when `type` says so. */
function symbolNamed(project: Project, { name, type, file }: Named): SymbolId | Miss {
  const all = symbolsNamed(project, name).filter(({ within }) => !file || !within || within.file.absolute === file);
  const kinds = (symbols: SymbolId[]): string =>
    [...new Set(symbols.map(({ set }) => kindOf(project, set)))].join(', ');
  const meant = all.filter(({ set }) =>
    type ? kindOf(project, set) === type.toLowerCase() : set !== project.sets.localisationKey || all.length === 1,
  );
  if (all.length === 0) {
    const nearest = nearestMembers(project, name, new Set(namedSets(project)));
    return miss('definition_not_found', `No loaded file defines "${name}".`, nearest);
  }
  if (meant.length === 0) return miss('definition_not_found', `"${name}" is no ${type}. It is: ${kinds(all)}.`);
  // One statement may define a name for several types.
  const distinct = uniqueBy(meant, (symbol) => placesDefining(project, symbol, 1).map(placeKey)[0]);
  if (distinct.length === 1) return distinct[0];
  const remedy = distinct[0].within ? 'Give its file.' : `Give its type: ${kinds(distinct)}.`;
  return miss('ambiguous_name', `Several things are named "${name}". ${remedy}`);
}

export function planRename(
  project: Project,
  request: Named & { newName: string; includeDoubtful: boolean },
): { edits: ProjectEdits; doubtful: (Line & { text: string })[] } | Miss {
  const symbol = symbolNamed(project, request);
  if (isMiss(symbol)) return symbol;
  const [place] = placesDefining(project, symbol, 1);
  if (!place || place.indirect)
    return miss('rename_refused', `"${request.name}" is a file's name, or is made from parameters.`);
  const position = project.lines(place.file).position(place.start);
  const plan = rename(project, { file: place.file.absolute, position, newName: request.newName });
  if ('refused' in plan) return miss('rename_refused', plan.refused);

  const byFile = new Map(plan.edits.map(({ file, edits }) => [file, edits]));
  for (const { file, edits } of request.includeDoubtful ? plan.doubtful : [])
    byFile.set(file, [...(byFile.get(file) ?? []), ...edits]);
  const doubtful = plan.doubtful.flatMap(({ file, edits }) => {
    const lines = project.lines(project.workspace.find(file)!);
    return edits.map(({ range: { start } }) => ({
      file,
      line: start.line + 1,
      text: lines.lineText(start.line).trim().slice(0, 120),
    }));
  });
  const files = Array.from(byFile, ([file, edits]) => ({ file, edits }));
  const renames = { from: project.names.text(symbol.name), to: request.newName };
  return { edits: stamped(project, files, `Rename ${renames.from} to ${renames.to}`, renames), doubtful };
}

function ownDefinition(project: Project, request: Named): Definition | Miss {
  const symbol = symbolNamed(project, request);
  if (isMiss(symbol)) return symbol;
  const own = declarationsOf(project, symbol)
    .filter(({ file }) => file.layer.origin === 'workspace' && (!request.file || file.absolute === request.file))
    .flatMap((declaration) => definitionFor(project, declaration) ?? []);
  if (own.length === 1) return own[0];
  if (own.length === 0)
    return miss(
      'definition_not_found',
      `${request.file ? 'That file' : 'The mod'} has no definition "${request.name}".`,
    );
  const paths = own.slice(0, 5).map(({ file }) => file.path);
  return miss(
    'ambiguous_name',
    `"${request.name}" is defined in ${paths.join(' and ')}. Give its file, or use edit_script.`,
  );
}

/** Without the game, a name that nothing defines is unchecked, so the check of a write would let such a deletion pass. */
function stillUsed(project: Project, going: Definition[]): Miss | undefined {
  const goes = ({ file, start }: Pick<Place, 'file' | 'start'>): boolean =>
    going.some((each) => each.file === file && each.start <= start && start < each.end);
  for (const definition of going) {
    const uses = referencesTo(project, definition).filter((use) => !goes(use));
    if (uses.length === 0 || !declarationsOf(project, definition).every(goes)) continue;
    const places = uses.slice(0, 5).map(({ file, start }) => `${file.path}:${lineAt(project, file, start)}`);
    return miss(
      'still_used',
      `"${definition.id}" is used at ${places.join(', ')}. Remove the uses, or pass evenIfUsed.`,
    );
  }
  return undefined;
}

/** A file that hides one of a lower layer may go: that one then loads. */
export function requireUnused(project: Project, request: { file: string }): Miss | null {
  const file = readableFile(project, request.file);
  if (file?.kind !== 'script' || project.workspace.stack(file.key).length > 1) return null;
  return stillUsed(project, definitionsIn(project, file)) ?? null;
}

/** With no `destination`, it is deleted. */
export function planRelocation(
  project: Project,
  request: Named & { destination?: string; evenIfUsed?: boolean },
): ProjectEdits | Miss {
  const definition = ownDefinition(project, request);
  if (isMiss(definition)) return definition;
  const inside = definitionsIn(project, definition.file).filter(
    ({ start, end }) => start >= definition.start && end <= definition.end,
  );
  const refusal = request.destination || request.evenIfUsed ? undefined : stillUsed(project, [definition, ...inside]);
  if (refusal) return refusal;
  try {
    const summary = `${request.destination ? 'Move' : 'Delete'} ${definition.id}`;
    return stamped(project, moveOrDelete(project, definition, request.destination), summary);
  } catch (error) {
    if (error instanceof EditRefused) return miss(error.code, error.message);
    throw error;
  }
}

/** `diagnostics` are those of one line. With no `title`, there must be just one preferred fix. */
export function planQuickFix(
  project: Project,
  { file, diagnostics, title }: { file: string; diagnostics: Diagnostic[]; title?: string },
): ProjectEdits | Miss {
  const request = { file, range: diagnostics[0].range, diagnostics, textTemplate: '' };
  const offered = quickFixes(project, { ...request, planned: [] });
  const chosen = offered.filter((fix) => (title === undefined ? fix.isPreferred : fix.title === title));
  const planned = chosen.length === 1 ? quickFixes(project, { ...request, planned: [chosen[0].title] }) : [];
  const fix = planned.find(({ edits }) => edits);
  if (fix?.edits) return stamped(project, fix.edits, fix.title);
  const titles = offered.map((each) => JSON.stringify(each.title)).join(', ');
  return miss('fix_not_found', titles ? `Choose a fix by its title: ${titles}.` : 'That has no quick fix.');
}
