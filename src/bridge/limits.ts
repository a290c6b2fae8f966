/** Every bound of the bridge. `docs/limits.md` lists them. */
export const LIMITS = {
  /** Several clients cut or divert longer tool results. */
  answerCharacters: 30_000,
  /** The native client refuses more than a million. */
  nativeCharacters: 990_000,
  /** The native client may stage 5 MiB, which grows when escaped as JSON. */
  requestBytes: 16 * 1024 * 1024,
  concurrentRequests: 128,
  connections: 512,
  headersMs: 5_000,
  bodyMs: 10_000,
  silentConnectionMs: 120_000,
  /** The public proxy gives up after 30 s. */
  readToolMs: 25_000,
  /** How long a call waits for the project to load before it answers `loading`. */
  loadWaitMs: 15_000,
};
