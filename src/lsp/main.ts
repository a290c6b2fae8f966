/** The server as a program of its own, on `--node-ipc` or `--stdio`. */
void import('./server').then(({ startServer }) => startServer());
