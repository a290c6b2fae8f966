import type { GraphKind } from './host';

const FOLDERS: Record<GraphKind, RegExp> = {
  event_chain: /(^|\/)(events|on_actions?|decisions)\//i,
  tech_tree: /(^|\/)(technology|technologies|national_focus|advances|inventions|missions)\//i,
};

export const GRAPH_KINDS = Object.keys(FOLDERS) as GraphKind[];

/** The view that fits a file, by its path within the mod. */
export const graphKindOf = (path: string): GraphKind | undefined =>
  GRAPH_KINDS.find((kind) => FOLDERS[kind].test(path));
