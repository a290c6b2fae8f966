import type { Memento } from 'vscode';

// Keeps agents read-only while the setting cannot: until it has been written, and for good if it cannot be.
// The editor's global state changes in memory at once, reaches the other windows, and outlasts a restart.
const KEY = 'readOnlyHeld';
let state: Memento | undefined;

export function keepHoldIn(globalState: Memento): void {
  state = globalState;
}

export function isReadOnlyHeld(): boolean {
  return state?.get(KEY) === true;
}

export function holdReadOnly(held: boolean): void {
  if (held !== isReadOnlyHeld()) void state?.update(KEY, held || undefined);
}
