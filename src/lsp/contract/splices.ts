import type { Splice } from '../../engine/api';

/** Both sides apply splices with this, so what is judged is what is written. */
export function spliced(bytes: Buffer, splices: readonly Splice[]): Buffer {
  const parts = splices.flatMap((splice, index) => [
    bytes.subarray(splices[index - 1]?.end ?? 0, splice.start),
    Buffer.from(splice.bytes, 'latin1'),
  ]);
  return Buffer.concat([...parts, bytes.subarray(splices.at(-1)?.end ?? 0)]);
}
