import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { exampleMod, served, type ServeOptions } from '../support/bridge';
import { snapshot } from './snapshot';

export const EVENTS = 'events/lighthouse_events.txt';
export const EFFECTS = 'common/scripted_effects/lighthouse_effects.txt';
export const ENGLISH = 'localisation/english/lighthouse_l_english.yml';

/** An agent on a served folder. */
export async function agentOn(mod: string, options?: ServeOptions) {
  const bridge = await served(mod, options);
  async function done(name: string, args: object = {}) {
    const answer = await bridge.tool(name, args);
    expect(answer, JSON.stringify(answer.error)).toMatchObject({ ok: true, status: 'success' });
    return answer.data;
  }
  /** The whole answer of a call that must fail with this code and leave the mod as it was. */
  async function refused(code: string, name: string, args: object = {}) {
    const before = snapshot(mod);
    const answer = await bridge.tool(name, args);
    expect(answer, JSON.stringify([args, answer.error])).toMatchObject({ ok: false, error: { code } });
    expect(snapshot(mod)).toEqual(before);
    return answer;
  }
  const begin = async (): Promise<string> => (await done('candidate_transaction', { action: 'begin' })).transactionId;
  async function finish(transactionId: string, extra: object = {}) {
    await done('candidate_transaction', { action: 'validate', transactionId, ...extra });
    return done('candidate_transaction', { action: 'commit', transactionId });
  }
  function auditLog() {
    const writes = join(bridge.storage, 'writes');
    const lines = readFileSync(join(writes, readdirSync(writes)[0], 'audit.jsonl'), 'utf8')
      .trim()
      .split('\n');
    return lines.map((line) => JSON.parse(line));
  }
  const read = (path: string) => readFileSync(join(mod, path), 'utf8');
  return { ...bridge, done, refused, begin, finish, auditLog, read };
}

/** An agent on a copy of the example mod with these files added. */
export const agent = (files?: Parameters<typeof exampleMod>[0], options?: ServeOptions) =>
  agentOn(exampleMod(files), options);

/** Arguments of `edit_script` that add a statement to the first event's `immediate`. */
export const inImmediate = (statement: string) => ({
  filePath: EVENTS,
  oldString: 'immediate = {\n\t\tset_country_flag',
  newString: `immediate = {\n\t\tset_country_flag = first ${statement}\n\t\tset_country_flag`,
});
