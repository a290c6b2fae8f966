/** Everything that a server is started with. When any of it changes, the server is started again. */
export interface Launch {
  script: string;
  storage: string;
  /** The projects' roots. */
  roots: string[];
  trusted: boolean;
  /** A `command` that is not empty replaces the bundled server. */
  external: { command: string[]; initializationOptions: unknown };
}

export function isExternal({ external }: Launch): boolean {
  return external.command.length > 0;
}
