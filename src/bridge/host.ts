import type { Detection, Range } from '../lsp/contract';

export interface BridgeSettings {
  /** Serve `/mcp`. */
  mcpEnabled: boolean;
  toolListing: 'progressive' | 'full';
  readOnly: boolean;
  /** Also publish the manifest where the public `cwtools-mcp` proxy looks. */
  publishForPublicProxy: boolean;
}

export interface OpenBuffer {
  text: string;
  dirty: boolean;
  version: number;
}

export interface BufferEdit {
  range: Range;
  text: string;
}

/** What only a real editor can do. */
export interface EditorAccess {
  buffer(file: string): OpenBuffer | undefined;
  /** Applies the edits as one undo step, unsaved. Resolves to false when the buffer is no longer at `version`. */
  edit(file: string, version: number, edits: BufferEdit[]): Promise<boolean>;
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

export interface Bridge {
  readonly manifestPath: string;
  readonly token: string;
  /** While the MCP endpoint is on. */
  readonly mcpUrl: string | undefined;
  /** Rewrites the manifests after a change of settings or project. `focused` also claims the shared one. */
  publish(options?: { focused?: boolean }): void;
  regenerateToken(): Promise<void>;
  /** Removes the manifests at once, then closes the port. */
  stop(): Promise<void>;
}
