import { guardedBackend } from '../../bridge/guarded-backend';
import { localService } from '../../bridge/local-service';
import type { Service } from '../../bridge/calls/service';
import { Toolbox } from '../../bridge/tools/toolbox';
import { stopWrites } from '../../bridge/writes/commit';
import { recoverAtStart } from '../../bridge/writes/recovery';
import type { McpOptions } from '../bridge-options';
import { headlessHost, startServer } from '../headless/session';

/** The tools on a language server of this process's own, with no port and no manifest. */
export function standalone(folder: string, given: McpOptions): { service: Service; stop(): Promise<void> } {
  const forced = given.forceStart && headlessHost(folder, given).detect().kind === 'unsupported';
  const options: McpOptions = forced ? { ...given, game: 'paradox' } : given;
  const host = headlessHost(folder, options);

  // The handshake does not wait for this; writes queue behind it.
  void recoverAtStart(host);

  // An unrelated folder costs no server, until it becomes a project.
  let server = host.detect().kind === 'unsupported' ? undefined : startServer(folder, options);
  const backend = guardedBackend({
    get active() {
      return server?.active ?? false;
    },
    send: (...call) => (server ??= startServer(folder, options)).send(...call),
  });
  const stop = async (): Promise<void> => void (await Promise.all([stopWrites(host), server?.stop()]));
  return { service: localService(host, backend, new Toolbox()), stop };
}
