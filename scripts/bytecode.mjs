import { readFileSync, writeFileSync } from 'node:fs';
import Module from 'node:module';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';

/** Compiles every function of a bundle for this version of Node. `src/cli/compiled.ts` loads the result. */
export function writeBytecode(bundle) {
  setFlagsFromString('--no-lazy');
  const script = new Script(Module.wrap(readFileSync(bundle, 'utf8')));
  // Bytecode serves only a process with the same flags.
  setFlagsFromString('--lazy');
  writeFileSync(bundle.replace(/cjs$/, 'bytecode'), script.createCachedData());
}
