// What the `workspace.ts` files fill their folders with.
import { cpSync } from 'node:fs';
import { join } from 'node:path';

/** The example mod, with its rules beside it where its settings expect them. */
export function copyExample(folder) {
  cpSync('examples/mod', folder, { recursive: true });
  cpSync('examples/rules', join(folder, '../rules'), { recursive: true });
}
