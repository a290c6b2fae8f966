import { existsSync, readFileSync } from 'node:fs';
import Module from 'node:module';
import { join } from 'node:path';
import { Script } from 'node:vm';

/** Loads a bundle with the bytecode that the build made of it. V8 passes over that of another version of Node. */
export function loadCompiled<T>(name: string): T {
  const filename = join(__dirname, `${name}.cjs`);
  const bytecode = join(__dirname, `${name}.bytecode`);
  const cachedData = existsSync(bytecode) ? readFileSync(bytecode) : undefined;
  const bundle = { exports: {} };
  const script = new Script(Module.wrap(readFileSync(filename, 'utf8')), { filename, cachedData });
  script.runInThisContext()(bundle.exports, require, bundle, filename, __dirname);
  return bundle.exports as T;
}
