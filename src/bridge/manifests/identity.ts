import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { readJsonObject, workspaceKey, writePrivateJson } from './manifest';

/** What a pasted client configuration relies on, so it is kept from one start to the next. */
export interface Identity {
  token: string;
  port?: number;
}

const FORMAT_VERSION = 1;

export function identityPath(storage: string, folder: string, owner: 'bridge' | 'proxy' = 'bridge'): string {
  return join(storage, 'endpoints', `${owner}-${workspaceKey(folder)}.json`);
}

export function newToken(): string {
  return randomBytes(32).toString('hex');
}

/** A new identity when none is stored or the stored one is damaged. */
export function loadIdentity(file: string): Identity {
  return storedIdentity(file) ?? { token: newToken() };
}

export function storedIdentity(file: string): Identity | undefined {
  const { formatVersion, token, port } = readJsonObject<Identity & { formatVersion: number }>(file) ?? {};
  if (formatVersion !== FORMAT_VERSION || typeof token !== 'string' || !/^[0-9a-f]{64}$/.test(token)) return undefined;
  return { token, port: Number.isInteger(port) && port! > 1023 && port! < 65_536 ? port : undefined };
}

export function saveIdentity(file: string, identity: Identity): void {
  writePrivateJson(file, { formatVersion: FORMAT_VERSION, ...identity });
}
