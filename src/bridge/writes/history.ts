import { resolve } from 'node:path';
import type { Backend } from '../backend';
import type { AgentWrite, Host, WriteHistory } from '../host';
import { modRoot } from '../calls/paths';
import type { ToolContext } from '../calls/tool';
import { auditFile } from './audit';
import { commits } from './commit';
import { damaged, Journal } from './journal';
import { storeOf } from './store';
import { textOf } from './text';
import { pastWrites, undo } from './undo';

/** The write switch is for agents. A person who has just thrown it wants to revert what they did. */
export function asPerson(host: Host, backend: Backend): ToolContext {
  const person: Host = Object.create(host, { settings: { value: () => ({ ...host.settings(), readOnly: false }) } });
  return { host: person, backend, client: host.app.name, signal: new AbortController().signal };
}

/** The undo journal, for a person. */
export function writeHistory(host: Host, backend: Backend): WriteHistory {
  const store = (): string => storeOf({ host });
  return {
    auditLog: () => auditFile(store()),

    async list() {
      const root = modRoot({ host });
      const writes: AgentWrite[] = [];
      for (const { record, undone } of await pastWrites({ host })) {
        if (!record) continue;
        const files = record.files.map(({ path, before, encoding }) => ({
          path,
          file: resolve(root, path),
          created: before === null,
          isText: encoding !== undefined,
        }));
        writes.push({ ...record, files, undone });
      }
      return writes;
    },

    async text(id, index, side) {
      const journal = new Journal(store());
      const record = await journal.read(id);
      if (typeof record !== 'object') throw damaged(id);
      return textOf(record.files[index], await journal.content(record, index, side));
    },

    revert: async (id) => void (await undo(asPerson(host, backend), id)),

    onChange(listener) {
      const event = store();
      commits.on(event, listener);
      return { dispose: () => void commits.off(event, listener) };
    },
  };
}
