// Preloaded by load.mjs into the bridge and its language server. When asked through a file, it collects garbage and
// reports what the process still holds.
const fs = process.getBuiltinModule('node:fs');
const file = `${process.env.CWTOOLS_LOAD_PROBE}/${process.argv[1]?.endsWith('server.cjs') ? 'server' : 'bridge'}`;
const megabytes = (bytes) => Number((bytes / 2 ** 20).toFixed(1));

// Each round has files of its own, because on Windows a deleted file lingers while another process looks at it.
let round = 0;
setInterval(() => {
  if (!fs.existsSync(`${file}.${round}.ask`)) return;
  globalThis.gc();
  const { heapUsed, rss } = process.memoryUsage();
  const handles = process.getActiveResourcesInfo().length;
  fs.writeFileSync(`${file}.tmp`, JSON.stringify({ heapMb: megabytes(heapUsed), rssMb: megabytes(rss), handles }));
  fs.renameSync(`${file}.tmp`, `${file}.${round++}.json`);
}, 100).unref();
