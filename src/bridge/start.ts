import type { Backend } from './backend';
import { guardedBackend } from './guarded-backend';
import type { Bridge, Host } from './host';
import { createApp } from './http/app';
import { listen, LOOPBACK, portMovedMessage, stablePorts } from './http/listen';
import { localService } from './local-service';
import { identityPath, loadIdentity, newToken, saveIdentity, storedIdentity } from './manifests/identity';
import { thisMachine } from './manifests/locations';
import {
  isAlive,
  type Manifest,
  MANIFEST_KIND,
  PRODUCER,
  PROTOCOL_VERSION,
  readJsonObject,
} from './manifests/manifest';
import { Publisher } from './manifests/publisher';
import { fromExternal } from './tools/external';
import { Toolbox } from './tools/toolbox';
import { patchFingerprint, update } from './upkeep/update';
import { stopWrites } from './writes/commit';
import { asPerson, writeHistory } from './writes/history';
import { recoverAtStart } from './writes/recovery';

/** How soon a manifest that vanished, or that a closed window gave up, is written again. */
const UPKEEP_MS = 1000;

type Description = Omit<Manifest, 'token'>;

function describe(host: Host, port: number, createdAt: string): Description {
  const url = `http://${LOOPBACK}:${port}`;
  return {
    schemaVersion: 1,
    protocolVersion: PROTOCOL_VERSION,
    kind: MANIFEST_KIND,
    producer: PRODUCER,
    host: LOOPBACK,
    port,
    rpcUrl: `${url}/rpc`,
    healthUrl: `${url}/healthz`,
    cwtoolsNativeRpcUrl: `${url}/cwtools/rpc`,
    cwtoolsNativeHealthUrl: `${url}/cwtools/healthz`,
    mcpUrl: host.settings().mcpEnabled ? `${url}/mcp` : undefined,
    pid: process.pid,
    workspaceRoot: host.folder,
    project: host.detect(),
    globalStoragePath: host.storage,
    extensionPath: host.app.extensionPath,
    extensionId: host.app.extensionId,
    hostAppName: host.app.name,
    hostUriScheme: host.app.uriScheme,
    createdAt,
    updatedAt: new Date().toISOString(),
  };
}

/** Opens the port and publishes the manifests for one opened folder. It does not wait for the language server. */
export async function startBridge(host: Host, rawBackend: Backend): Promise<Bridge> {
  const backend = guardedBackend(rawBackend);
  await recoverAtStart(host);
  const toolbox = new Toolbox();
  const identityFile = identityPath(host.storage, host.folder);
  const identity = loadIdentity(identityFile);
  const app = createApp({
    host,
    backend,
    service: localService(host, backend, toolbox),
    token: () => identity.token,
    metadata: () => description,
  });
  const { port, close } = await listen(app, stablePorts(identity.port));
  const publisher = new Publisher(host, port, thisMachine());
  publisher.sweep();

  // A second window on the same folder borrows a port, and leaves the remembered one to the first.
  const twin = readJsonObject<Manifest>(publisher.path);
  const isNewPort = port !== identity.port && !(isAlive(twin) && twin?.port === identity.port);
  const lostPort = isNewPort ? identity.port : undefined;
  if (lostPort) host.log(portMovedMessage(lostPort, port));
  if (isNewPort) {
    identity.port = port;
    try {
      saveIdentity(identityFile, identity);
    } catch (error) {
      host.log(`The port and token cannot be kept for the next start: ${(error as Error).message}`);
    }
  }

  const createdAt = new Date().toISOString();
  let description = describe(host, port, createdAt);
  let stopped = false;
  const write = (focused: boolean): void => {
    if (stopped || description.project.kind === 'unsupported') publisher.withdraw();
    else publisher.publish({ ...description, token: identity.token }, focused);
  };
  const publish = ({ focused = false } = {}): void => {
    description = describe(host, port, createdAt);
    write(focused);
  };
  write(false);
  let stored = storedIdentity(identityFile)?.token;
  const upkeep = setInterval(() => {
    // Another window on this folder may have regenerated the token.
    const now = storedIdentity(identityFile)?.token;
    if (now && now !== stored) identity.token = stored = now;
    write(false);
  }, UPKEEP_MS).unref();
  const withdraw = (): void => publisher.withdraw();
  process.once('exit', withdraw);

  const endpointUrl = `http://${LOOPBACK}:${port}/mcp`;
  return {
    manifestPath: publisher.path,
    endpointUrl,
    lostPort,
    get token() {
      return identity.token;
    },
    get mcpUrl() {
      return host.settings().mcpEnabled ? endpointUrl : undefined;
    },
    writes: writeHistory(host, backend),
    patches: {
      fingerprint: () => patchFingerprint(asPerson(host, backend)),
      update: (options) => update(asPerson(host, backend), options),
    },
    publish,
    async regenerateToken() {
      identity.token = newToken();
      publish();
      saveIdentity(identityFile, identity);
    },
    registerTool: (external) => toolbox.add(fromExternal(external)),
    async stop() {
      stopped = true;
      clearInterval(upkeep);
      process.off('exit', withdraw);
      withdraw();
      await Promise.all([stopWrites(host), close()]);
    },
  };
}
