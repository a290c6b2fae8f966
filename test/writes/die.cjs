// Preloaded into a served bridge and its language server. Each kills itself once, at the point named in the file `DIE_AT`.
const { existsSync, promises, readFileSync, rmSync } = process.getBuiltinModule('node:fs');

function reached(point) {
  const trigger = process.env.DIE_AT;
  if (!existsSync(trigger) || !point.includes(readFileSync(trigger, 'utf8'))) return;
  rmSync(trigger);
  process.kill(process.pid, 'SIGKILL');
}

const { rename } = promises;
promises.rename = (from, to) => (reached(to), rename(from, to));
const { parse } = JSON;
JSON.parse = (...args) => {
  const value = parse(...args);
  if (typeof value?.method === 'string') reached(value.method);
  return value;
};
