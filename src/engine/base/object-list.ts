/**
 * An array that V8 stores as one of objects, even while it is empty. `[]`, `map` and `flatMap` each give another kind,
 * and optimised code that meets a new kind is thrown away. For the lists that the walk reads.
 */
export function objectList<T extends object>(items: readonly T[] = []): T[] {
  const list = [items] as unknown as T[];
  list.pop();
  for (let i = 0; i < items.length; i++) list.push(items[i]);
  return list;
}

/** A list with one more. Most hold a single item, for which `push` would make room for seventeen. */
export function appended<T extends object>(list: readonly T[], item: T): readonly T[] {
  if (list.length === 0) return [item];
  (list as T[]).push(item);
  return list;
}
