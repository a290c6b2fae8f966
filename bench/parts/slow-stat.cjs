// Makes each look at a file cost what it is reported to cost on Windows.
const fs = process.getBuiltinModule('node:fs');

const COST_MS = 0.028;
const { statSync } = fs;
fs.statSync = (...args) => {
  for (const end = performance.now() + COST_MS; performance.now() < end;);
  return statSync(...args);
};
