import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { name, publisher } from '../../../package.json';
import type { Host } from '../../bridge/host';
import { headlessStorage, thisMachine } from '../../bridge/manifests/locations';
import { type Detection, detectProject } from '../../engine/setup-api';
import type { BridgeOptions } from '../bridge-options';
import { toOverrides } from '../options';
import { Supervisor } from './supervisor';

/** A call asks several times, and a busy agent calls many times a second. */
const DETECTION_LASTS_MS = 1000;

export function log(message: string): void {
  console.error(message);
}

export function headlessHost(folder: string, options: BridgeOptions & { publicProxy?: boolean }): Host {
  let last: { detection: Detection; at: number } | undefined;
  return {
    folder,
    storage: options.storage ?? headlessStorage(thisMachine()),
    app: { name, uriScheme: 'file', extensionId: `${publisher}.${name}`, extensionPath: dirname(__dirname) },
    settings: () => ({
      mcpEnabled: true,
      toolListing: options.tools ?? 'progressive',
      readOnly: options.readOnly ?? false,
      publishForPublicProxy: options.publicProxy ?? false,
    }),
    detect() {
      if (!last || performance.now() - last.at > DETECTION_LASTS_MS) {
        last = { detection: detectProject(folder, undefined, toOverrides(options)), at: performance.now() };
      }
      return last.detection;
    },
    log,
  };
}

export function startServer(folder: string, options: BridgeOptions): Supervisor {
  const script = join(__dirname, 'server.cjs');
  if (!existsSync(script)) {
    throw new Error(
      `This copy only relays to an editor, as there is no ${script}. Use the cwtools-bridge command for --standalone.`,
    );
  }
  return new Supervisor(
    script,
    { folders: [folder], overrides: toOverrides(options), storage: options.storage, pullOnly: true },
    log,
  );
}

/** Runs `stop` once, at the first signal or call, and then exits. */
export function exitAfter(stop: () => Promise<unknown>): () => void {
  let stopping: Promise<unknown> | undefined;
  const end = (): void => void (stopping ??= stop().finally(() => process.exit()));
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGBREAK']) process.on(signal, end);
  return end;
}
