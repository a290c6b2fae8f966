import { gzipSync } from 'node:zlib';
import { Header } from 'tar';

export const REVISION_DATE = '2026-05-04T00:00:00.000Z';

/** A `.tar.gz` with these entries, under a top folder as GitHub makes it. */
export function archive(files: Record<string, string>, top = 'rules-main/') {
  const blocks = Object.entries(files).flatMap(([path, text]) => {
    const body = Buffer.from(text);
    const header = new Header({ path: top + path, type: 'File', size: body.length, mtime: new Date(REVISION_DATE) });
    header.encode();
    return [header.block!, body, Buffer.alloc(-body.length & 511)];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}
