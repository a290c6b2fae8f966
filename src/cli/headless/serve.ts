import { existsSync } from 'node:fs';
import type { BridgeOptions } from '../bridge-options';
import { exitAfter, headlessHost, log, startServer } from './session';

/** The bridge with no editor. It runs until a signal ends it. */
export async function serve(folder: string, options: BridgeOptions & { publicProxy?: boolean }): Promise<void> {
  const host = headlessHost(folder, options);
  const detection = host.detect();
  if (detection.kind === 'unsupported')
    throw new Error(`${detection.reason} If it is a mod, name its game with --game.`);

  const backend = startServer(folder, options);
  const starting = import('../../bridge/start').then(({ startBridge }) => startBridge(host, backend));
  const stop = (): Promise<unknown> => Promise.allSettled([starting.then((bridge) => bridge.stop()), backend.stop()]);
  exitAfter(stop);
  try {
    const bridge = await starting;
    bridge.publish({ focused: true });
    if (!existsSync(bridge.manifestPath)) {
      throw new Error(
        `No agent could find the bridge, as ${host.storage} cannot be written. Choose another --storage.`,
      );
    }
    log(detection.reason);
    console.log(`Serving ${folder}\nMCP:      ${bridge.mcpUrl}\nManifest: ${bridge.manifestPath} (it holds the token)`);
  } catch (error) {
    await stop();
    throw error;
  }
}
