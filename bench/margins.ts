/**
 * In percent, how far the worst of four to eight runs lay above their median. Runs on a busy machine and very small values
 * were left out. The first pattern that fits "section: name unit" counts. A figure that is steady, or far from its target,
 * has no margin.
 */
const MARGINS: [RegExp, number][] = [
  [/ x node -e 0$/, 17],
  [/ x lnav$/, 22],
  [/ x alone$/, 16],
  [/95th percentile ms$/, 25],
  [/slowest key.* ms$/, 29],
  [/longest wait.* ms$/, 19],
  [/from H to every state s$/, 29],
  [/pairs on one line: the report/, 32],
  [/grows most x$/, 9],
  [/: peak memory.* MB$/, 3],
];

/**
 * Figures that miss their target in most runs, each with its usual value. They are printed as misses, and fail the run
 * only if they get worse, so that the exit status can still tell of a regression. docs/performance.md explains them.
 */
const KNOWN_MISSES: [RegExp, number][] = [
  [/^verbose log.* x lnav$/, 3.75],
  [/^real log, repeated.* x lnav$/, 3.9],
  [/^(?:verbose log|real log, repeated).*: peak memory/, 212],
  [/^hosts of a rollout.*slowest key/, 225],
  [/secrets with one prefix: the report/, 14.5],
  [/pairs on one line: the report/, 16.3],
];

/** Prints one figure. `most` is its target, if it has one. */
export type ReportFigure = (name: string, value: number, unit: string, most?: number, remark?: string) => void;

/** `figure` is "section: name unit". One above its target fails the run only if noise cannot explain it. */
export function judge(figure: string, value: number, most: number): { verdict: string; fails: boolean } {
  if (value <= most) return { verdict: `holds ${most}`, fails: false };
  const lookUp = (table: [RegExp, number][]) => table.find(([pattern]) => pattern.test(figure))?.[1];
  const [margin = 0, usual] = [lookUp(MARGINS), lookUp(KNOWN_MISSES)];
  if (value > (usual ?? most) * (1 + margin / 100)) return { verdict: `MISSES ${most}`, fails: true };
  return { verdict: usual ? `MISSES ${most}, as known` : `over ${most}, within ${margin}%`, fails: false };
}
