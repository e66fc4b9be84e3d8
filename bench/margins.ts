/**
 * In percent, how far the worst of four to six runs lay above their median. Runs on a busy machine and very small values were
 * left out. The pattern is for a figure's name and unit. A figure that is steady, or far from its target, has no margin.
 */
const MARGINS: [RegExp, number][] = [
  [/ x node -e 0$/, 17],
  [/ x lnav$/, 8],
  [/ x alone$/, 4],
  [/95th percentile ms$/, 25],
  [/slowest key.* ms$/, 29],
  [/longest wait.* ms$/, 19],
  [/from H to every state s$/, 29],
  [/grows most x$/, 9],
  [/^peak memory.* MB$/, 3],
];

/**
 * Figures that miss their target in every run, each with its usual value. They are printed as misses, and fail the run
 * only if they get worse, so that the exit status can still tell of a regression. docs/performance.md explains them.
 */
const KNOWN_MISSES: [section: RegExp, figure: RegExp, usual: number][] = [
  [/^verbose log/, / x lnav$/, 3.75],
  [/^real log, repeated/, / x lnav$/, 3.9],
  [/^verbose log|^real log, repeated/, /^peak memory/, 210],
  [/^hosts of a rollout/, /slowest key/, 225],
  [/secrets with one prefix|pairs on one line/, /^the report that grows most/, 15],
];

/** `figure` is a name and a unit. One above its target fails the run only if noise cannot explain it. */
export function judge(
  section: string,
  figure: string,
  value: number,
  most: number,
): { verdict: string; fails: boolean } {
  if (value <= most) return { verdict: `holds ${most}`, fails: false };
  const [, margin = 0] = MARGINS.find(([pattern]) => pattern.test(figure)) ?? [];
  const isNear = (limit: number) => value <= limit * (1 + margin / 100);
  if (isNear(most)) return { verdict: `over ${most}, within ${margin}%`, fails: false };
  const usual = KNOWN_MISSES.find((known) => known[0].test(section) && known[1].test(figure))?.[2];
  return usual !== undefined && isNear(usual)
    ? { verdict: `MISSES ${most}, as known`, fails: false }
    : { verdict: `MISSES ${most}`, fails: true };
}
