/** The build compiles a bundle ahead of time, for the Node that runs it. Any other Node reads the source. */
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import Module from 'node:module';
import { basename } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';

const CHECKSUM_BYTES = 4;

const pathOfBytecode = (bundle: string): string => bundle.replace(/cjs$/, 'bytecode');

/** V8 itself would run damaged bytecode, and that of any source of the same length. */
function checksumOf(source: Buffer, bytecode: Buffer): Buffer {
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32LE(
    crc32(bytecode, crc32(source, crc32(`${process.version} ${process.platform} ${process.arch}`))),
  );
  return checksum;
}

function compile(bundle: string, source: Buffer, cachedData?: Buffer): Script {
  return new Script(Module.wrap(source.toString()), { filename: basename(bundle), cachedData });
}

export function writeBytecode(bundle: string): void {
  const source = readFileSync(bundle);
  setFlagsFromString('--no-lazy');
  const script = compile(bundle, source);
  // Bytecode serves only a process with the same flags.
  setFlagsFromString('--lazy');
  const bytecode = script.createCachedData();
  writeFileSync(pathOfBytecode(bundle), Buffer.concat([bytecode, checksumOf(source, bytecode)]));
}

/** Like `require`, for a bundle in this one's folder. */
export function requireWithBytecode<T>(bundle: string): T {
  const source = readFileSync(bundle);
  const stored = existsSync(pathOfBytecode(bundle)) ? readFileSync(pathOfBytecode(bundle)) : Buffer.alloc(0);
  const bytecode = stored.subarray(0, -CHECKSUM_BYTES);
  const fits = checksumOf(source, bytecode).equals(stored.subarray(-CHECKSUM_BYTES));
  const loaded = { exports: {} };
  compile(bundle, source, fits ? bytecode : undefined).runInThisContext()(
    loaded.exports,
    require,
    loaded,
    bundle,
    __dirname,
  );
  return loaded.exports as T;
}
