import type { Location, Range } from '../../base/types';
import type { Project } from '../../resolve/project';
import { definitionsOf } from '../../model/definitions';
import { ownersOfKey } from '../../model/derived-keys';
import { placeKey, referencesOf } from '../../model/references';
import { spotAtPosition, symbolsAt, type FilePosition } from '../../model/spot';
import { locationOf, type Occurrence } from '../../model/symbol';
import { hostsOf } from '../../model/walk';

export const MOST_DEFINITIONS = 50;
export const MOST_REFERENCES = 2000;

export function distinct<T extends Occurrence>(places: T[]): T[] {
  return [...new Map(places.map((place) => [placeKey(place), place])).values()];
}

/** The definition that the game uses comes first. */
export function definition(project: Project, at: FilePosition): Location[] {
  const symbols = symbolsAt(spotAtPosition(project, at));
  const places = distinct(symbols.flatMap((symbol) => definitionsOf(project, symbol, MOST_DEFINITIONS)));
  return places.slice(0, MOST_DEFINITIONS).map((place) => locationOf(project, place));
}

export function references(project: Project, at: FilePosition & { includeDeclaration: boolean }): Location[] {
  const symbols = symbolsAt(spotAtPosition(project, at));
  const definitions = symbols.flatMap((symbol) => definitionsOf(project, symbol, MOST_DEFINITIONS));
  // A key that the rules derive from a name is used by that definition.
  const owners = symbols.flatMap(({ set, name }) =>
    set === project.sets.localisationKey ? ownersOfKey(project, name) : [],
  );
  const uses = [
    ...owners.flatMap(({ symbol }) => definitionsOf(project, symbol, MOST_DEFINITIONS)),
    ...symbols.flatMap((symbol) => referencesOf(project, symbol, { limit: MOST_REFERENCES })),
  ];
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
  const spot = spotAtPosition(project, at);
  if (!spot) return [];
  const { file } = spot;
  const files = project.isInlineScript(file) ? [file, ...hostsOf(project, file).slice(0, 1)] : [file];
  const places = symbolsAt(spot).flatMap((symbol) => [
    ...referencesOf(project, symbol, { files, limit: MOST_REFERENCES }).map((place) => ({ ...place, defines: false })),
    ...definitionsOf(project, symbol, MOST_DEFINITIONS).map((place) => ({ ...place, defines: true })),
  ]);
  return distinct(places.filter((place) => place.file === file && place.end > place.start)).map((place) => ({
    range: locationOf(project, place).range,
    defines: place.defines,
  }));
}
