import type { Name } from '../../base/names';
import type { FactList } from '../../db/name-index';
import { Action, INTERACTION, isCall, writeBody, type Body, type FlowNames } from './steps';

/** Writes the flow of one file as facts: each body's steps, and the entries by which other files find them. */
export class FlowFacts {
  private readonly repeats = new Map<Name, number>();
  private readonly indexed = new Map<Name, Set<Name>>();

  constructor(
    private readonly flow: FlowNames,
    private readonly facts: FactList,
  ) {}

  /** A body gets its key only here, since most definitions have no steps and so need none. */
  addBody(body: Body, key: Name): void {
    const { flow } = this;
    body.key = key;
    const repeat = this.repeats.get(key) ?? 0;
    this.repeats.set(key, repeat + 1);
    writeBody(this.facts, body, repeat);
    const isGame = body.file.layer.origin === 'vanilla';
    for (const { action, subject } of body.steps) {
      if (isCall(action)) this.add(key, flow.callersOf(subject));
      else if (action === Action.Save) this.add(flow.everSaved, subject);
      else if (isGame && (action === Action.Read || action === Action.Test)) this.add(flow.readByGame, subject);
    }
    if (!isGame || !body.file.key.includes(INTERACTION)) return;
    for (const { action, subject } of body.steps)
      if (action === Action.Read || action === Action.Test) this.add(flow.readByInteractions, subject);
  }

  /** Adds each pair once. */
  add(set: Name, name: Name): void {
    let known = this.indexed.get(set);
    if (!known) this.indexed.set(set, (known = new Set()));
    if (!known.has(name)) this.facts.add(set, name, 0);
    known.add(name);
  }
}
