import type { Location, Range } from '../../base/types';
import { hostsOf } from '../../model/inline-calls';
import { placesDefining, placesUsing } from '../../model/occurrences';
import { type FilePosition, likeliestSymbols, symbolAtPosition } from '../../model/position';
import { locationOf, type Occurrence, placeKey } from '../../model/symbol';
import type { Project } from '../../resolve/project';

const MOST_DEFINITIONS = 50;
const MOST_REFERENCES = 2000;

export function distinct<T extends Occurrence>(places: T[]): T[] {
  return [...new Map(places.map((place) => [placeKey(place), place])).values()];
}

/** The definition that the game uses comes first. */
export function definition(project: Project, at: FilePosition): Location[] {
  const symbols = likeliestSymbols(symbolAtPosition(project, at));
  const places = distinct(symbols.flatMap((symbol) => placesDefining(project, symbol, MOST_DEFINITIONS)));
  return places.slice(0, MOST_DEFINITIONS).map((place) => locationOf(project, place));
}

export function references(project: Project, at: FilePosition & { includeDeclaration: boolean }): Location[] {
  const symbols = likeliestSymbols(symbolAtPosition(project, at));
  const definitions = symbols.flatMap((symbol) => placesDefining(project, symbol, MOST_DEFINITIONS));
  const uses = symbols.flatMap((symbol) => placesUsing(project, symbol, { limit: MOST_REFERENCES }));
  const defining = new Set(symbols.some(({ set }) => set === project.sets.named) ? definitions.map(placeKey) : []);
  const places = at.includeDeclaration ? [...definitions, ...uses] : uses.filter((use) => !defining.has(placeKey(use)));
  return distinct(places)
    .slice(0, MOST_REFERENCES)
    .map((place) => locationOf(project, place));
}

export interface Highlight {
  range: Range;
  defines: boolean;
}

export function highlights(project: Project, at: FilePosition): Highlight[] {
  const here = symbolAtPosition(project, at);
  if (!here) return [];
  const { file } = here;
  const files = project.isInlineScript(file) ? [file, ...hostsOf(project, file).slice(0, 1)] : [file];
  const places = likeliestSymbols(here).flatMap((symbol) => [
    ...placesUsing(project, symbol, { files, limit: MOST_REFERENCES, writtenOnly: true }).map((place) => ({
      ...place,
      defines: false,
    })),
    ...placesDefining(project, symbol, MOST_DEFINITIONS).map((place) => ({ ...place, defines: true })),
  ]);
  return distinct(places.filter((place) => place.file === file && place.end > place.start)).map((place) => ({
    range: locationOf(project, place).range,
    defines: place.defines,
  }));
}
