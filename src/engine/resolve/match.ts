/** How well a word fits a field. Higher is better. */
export const enum Match {
  No,
  /** Only the missing game or dependency could say. */
  Unchecked,
  /** Unchecked too, but its spelling leaves no doubt about its kind: `GER`, `64`, `c:GBR`. */
  Likely,
  Yes,
}
