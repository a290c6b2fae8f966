import type { Detection, Position, Range } from '../lsp/contract';

export interface BridgeSettings {
  /** Serve `/mcp`. */
  mcpEnabled: boolean;
  toolListing: 'progressive' | 'full';
  readOnly: boolean;
  /** Also publish the manifest where the public `cwtools-mcp` proxy looks. False while its extension is installed. */
  publishForPublicProxy: boolean;
  /** Where the media programs are, if not on the PATH. Never from a workspace's settings. */
  programs?: { imageMagick?: string; ffmpeg?: string };
}

interface OpenBuffer {
  text: string;
  dirty: boolean;
  version: number;
}

export interface BufferEdit {
  range: Range;
  text: string;
}

export interface OpenDocument {
  file: string;
  languageId: string;
  lineCount: number;
}

export const GRAPH_KINDS = ['event_chain', 'tech_tree'] as const;
export type GraphKind = (typeof GRAPH_KINDS)[number];

/** What the person has in front of them. Files are absolute and positions 0-based; the bridge confines and trims it. */
export interface EditorView {
  active?: OpenDocument & { dirty: boolean; cursor: Position; selection: Range; selectedText: string };
  unsaved: OpenDocument[];
  graphs: { kind: GraphKind; file?: string }[];
}

/** What only a real editor can do. */
export interface EditorAccess {
  buffer(file: string): OpenBuffer | undefined;
  /** Applies the edits as one undo step, unsaved. Resolves to false when the buffer is no longer at `version`. */
  edit(file: string, version: number, edits: BufferEdit[]): Promise<boolean>;
  view(): EditorView;
  /** The view that fits a file's folder in this game, if one does. */
  graphKindOf(file: string): GraphKind | undefined;
  /** Shows the graph of a file, around its 0-based `line` if given. Rejects with a message for the caller. */
  openGraph(kind: GraphKind, file: string, line?: number): Promise<void>;
}

/** What only the surroundings know. The extension and the CLI each supply one per opened folder. */
export interface Host {
  /** The opened folder. */
  readonly folder: string;
  /** A private folder outside the mod, shared by all windows. Manifests go in its `mcp/`. */
  readonly storage: string;
  readonly app: { name: string; uriScheme: string; extensionId: string; extensionPath: string };
  readonly editor?: EditorAccess;
  /** Read at every use, so that a change acts at once. */
  settings(): BridgeSettings;
  detect(): Detection;
  log(message: string): void;
}

/** A tool that another extension adds. It is gated, bounded and switched off like our own. */
export interface ExternalTool {
  /** Lower-case letters, digits and `_`; at most 40. */
  name: string;
  description: string;
  /** Plain JSON Schema with `type: "object"`. Arguments are checked against it. */
  inputSchema: Record<string, unknown>;
  /** Anything but `true` makes it a write. */
  readOnly?: boolean;
  /** Its result, plain JSON, becomes the answer's `data`. `root` is the mod's folder. */
  run(input: Record<string, unknown>, context: { root: string; client: string; signal: AbortSignal }): unknown;
}

/** One write of an agent, from the undo journal. */
export interface AgentWrite {
  id: string;
  /** ISO 8601. */
  time: string;
  client: string;
  tool: string;
  summary: string;
  /** Codes of the errors that it added and the agent accepted. */
  accepted?: string[];
  undone: boolean;
  /** `path` is relative to the mod, `file` absolute. */
  files: { path: string; file: string; created: boolean; isText: boolean }[];
}

export interface WriteHistory {
  /** Newest first. */
  list(): Promise<AgentWrite[]>;
  /** A text file of a write, by its place in `files`. */
  text(id: string, index: number, side: 'before' | 'after'): Promise<string>;
  /** Rejects with a message for the person, and changes nothing, when a file has been edited since. */
  revert(id: string): Promise<void>;
  auditLog(): string;
  onChange(listener: () => void): { dispose(): void };
}

export interface UpdateOptions {
  /** The game as it was, in place of the kept copies. */
  from?: string;
  write?: boolean;
  /** Files that have been brought up to date by hand. */
  resolved?: string[];
}

export interface UpdatedFile {
  /** Relative to the mod. */
  file: string;
  state: 'unchanged' | 'merged' | 'conflict' | 'gone';
  /** The ids of the definitions that the patch adds to the game's file, and of those that it removes. */
  added?: string[];
  removed?: string[];
  note?: string;
}

export interface Update {
  summary: string;
  files: UpdatedFile[];
  /** Only those that the merges add. Lines and columns count from 0. */
  diagnostics: { file: string; line: number; column: number; severity: string; code: string; message: string }[];
  writeId?: string;
  /** By file: the merged text or, of a conflict, the text with the game's side taken. */
  previews: Map<string, string>;
}

export interface Bridge {
  readonly manifestPath: string;
  readonly token: string;
  /** The address of the MCP endpoint, whether or not it is on. */
  readonly endpointUrl: string;
  /** The same, while the endpoint is on. */
  readonly mcpUrl: string | undefined;
  /** The remembered port, if another program had taken it. HTTP clients still point there. */
  readonly lostPort: number | undefined;
  readonly writes: WriteHistory;
  /** Carrying the game's patches into the mod, for a person. */
  readonly patches: { fingerprint(): Promise<string>; update(options: UpdateOptions): Promise<Update> };
  /** Rewrites the manifests after a change of settings or project. `focused` also claims the shared one. */
  publish(options?: { focused?: boolean }): void;
  regenerateToken(): Promise<void>;
  /** Throws when the name is taken or the definition is malformed. */
  registerTool(tool: ExternalTool): { dispose(): void };
  /** Removes the manifests at once, then closes the port and waits for a commit to end or roll back. */
  stop(): Promise<void>;
}
