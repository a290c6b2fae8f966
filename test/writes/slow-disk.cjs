// Preloaded into a bridge. Putting a mod's file in place takes `RENAME_MS`, which widens the gap that a race needs.
const { promises } = process.getBuiltinModule('node:fs');
const { setTimeout: delay } = process.getBuiltinModule('node:timers/promises');

const { rename } = promises;
promises.rename = async (from, to) => {
  if (to.endsWith('.txt')) await delay(Number(process.env.RENAME_MS));
  return rename(from, to);
};
