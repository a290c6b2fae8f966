const MB = 1024 * 1024;

/** Every bound on writes. `docs/limits.md` lists them. */
export const WRITE_LIMITS = {
  textBytes: 16 * MB,
  assetBytes: 256 * MB,
  transactionFiles: 100,
  transactionBytes: 32 * MB,
  openTransactions: 16,
  idleTransactionMs: 60 * 60_000,
  undoWrites: 200,
  undoBytes: 512 * MB,
  auditBytes: 4 * MB,
  programMs: 60_000,
  lockWaitMs: 10_000,
  /** A lock that has not been renewed for this long belongs to a process that was killed. */
  lockStaleMs: 5000,
};
