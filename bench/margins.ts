/**
 * In percent, how far the worst of four runs lay above their median. Runs on a busy machine and very small values were
 * left out. The pattern is for a figure's name and unit. A figure that is steady, or far from its target, has no margin.
 */
const MARGINS: [RegExp, number][] = [
  [/ x node -e 0$/, 17],
  [/ x lnav$/, 8],
  [/ x alone$/, 4],
  [/95th percentile ms$/, 25],
  [/(?:slowest key|longest wait).* ms$/, 19],
  [/from H to every state s$/, 10],
  [/grows most x$/, 5],
  [/^peak memory.* MB$/, 3],
];

/** A figure above its target fails the run only if noise cannot explain it. */
export function judge(name: string, value: number, unit: string, most: number): { verdict: string; fails: boolean } {
  if (value <= most) return { verdict: `holds ${most}`, fails: false };
  const [, margin = 0] = MARGINS.find(([pattern]) => pattern.test(`${name} ${unit}`)) ?? [];
  return value <= most * (1 + margin / 100)
    ? { verdict: `over ${most}, within ${margin}%`, fails: false }
    : { verdict: `MISSES ${most}`, fails: true };
}
