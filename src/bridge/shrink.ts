type Container = Record<string, unknown>;

/**
 * Cuts the longest lists and texts of a JSON value until it serialises within `characters`.
 * Returns the value itself when it fits, else a copy and the names of the fields that were cut.
 */
export function shrink<T>(value: T, characters: number): { value: T; cut: string[] } {
  const text = JSON.stringify(value) ?? '';
  if (text.length <= characters) return { value, cut: [] };
  const holder: Container = { result: JSON.parse(text) };
  const cut = new Set<string>();
  for (let size = text.length; size > characters; size = sizeOf(holder.result)) {
    cut.add(cutLargest(holder, 'result', 'result', size - characters));
  }
  return { value: holder.result as T, cut: [...cut] };
}

function sizeOf(value: unknown): number {
  return JSON.stringify(value).length;
}

/** Goes down while one part dominates, so that a summary beside a long list stays whole. */
function cutLargest(parent: Container, key: string, name: string, excess: number): string {
  const value = parent[key];
  const size = sizeOf(value);
  const share = Math.max(0.25, 1 - excess / size - 0.02);
  if (typeof value === 'string') {
    parent[key] = value.slice(0, Math.floor(value.length * share));
    return name;
  }
  const entries = Object.entries(value as Container);
  const isList = Array.isArray(value);
  let largest = { key: '', size: 0 };
  for (const [childKey, child] of entries) {
    const childSize = sizeOf(child);
    if (childSize > largest.size) largest = { key: childKey, size: childSize };
  }
  if (largest.size > 100 && largest.size > size / (isList ? 2 : 20)) {
    return cutLargest(value as Container, largest.key, isList ? name : largest.key, excess);
  }
  const kept = entries.slice(0, Math.floor(entries.length * share));
  parent[key] = isList ? kept.map(([, item]) => item) : Object.fromEntries(kept);
  return name;
}
