// Preloaded into a timed process: writes its peak resident memory, in kB, to descriptor 3.
process.on('exit', () => process.getBuiltinModule('node:fs').writeSync(3, String(process.resourceUsage().maxRSS)));
