import { SymbolKind, type Location as LspLocation } from 'vscode-languageserver';
import type { Location } from '../../engine/api';
import { toUri } from '../paths';

/** Many locations share a file, and making a URI is slow. */
export function toLspLocations(locations: readonly Location[] | null): LspLocation[] | null {
  const uris = new Map([...new Set(locations?.map(({ file }) => file))].map((file) => [file, toUri(file)]));
  return locations && locations.map(({ file, range }) => ({ uri: uris.get(file)!, range }));
}

const SYMBOL_KINDS: [RegExp, SymbolKind][] = [
  [/^block$/, SymbolKind.Field],
  [/^constant$/, SymbolKind.Constant],
  [/^localisation$/, SymbolKind.String],
  [/^(\w+_)?event$|^on_action$/, SymbolKind.Event],
  [/^scripted.(effect|trigger|loc)|^script_value$|^function$/, SymbolKind.Function],
  [/_flags?$|^variable$|event_target$/, SymbolKind.Variable],
];

/** From the engine's word for a kind of symbol. */
export const toSymbolKind = (kind: string): SymbolKind =>
  SYMBOL_KINDS.find(([pattern]) => pattern.test(kind))?.[1] ?? SymbolKind.Class;
