import { checkRecap } from '../../diagnosis/recap-check.ts';
import type { Run } from '../../store/run.ts';
import { plural } from '../../util/words.ts';
import type { FileChange } from './changes.ts';
import type { Deviation, DeviationKind, DryRunDifferences } from './dry-run-differences.ts';
import type { Variant } from './variants.ts';

// Wording shared by the changes view and the reports.

export const HOW_TO_GET_DIFFS =
  'This log has no diffs. To get them, run Ansible with --diff. Add --check to see them without changing anything.';

export const MAY_BE_SWAPPED = 'printed a diff at the same moment as another host, so their diffs may be swapped';

export const lacksDiffs = (changes: readonly FileChange[]): boolean =>
  changes.length > 0 && changes.every(({ variants }) => variants.every(({ diff, isGuess }) => !diff || isGuess));

/** A sentence about changes that the recap counts and no result shows. Null if there are none. */
export function describeHiddenChanges(run: Run): string | null {
  const check = checkRecap(run);
  const count = check?.mismatches.reduce((sum, { gaps }) => sum + Math.max(0, gaps.changed ?? 0), 0);
  return count ? `The recap counts ${plural(count, 'change')} that the log does not show: ${check?.reason}.` : null;
}

export const whyNoChanges = (run: Run): string =>
  `No result in the log ${run.isCheckMode ? 'would change anything' : 'reports a change'}. ${describeHiddenChanges(run) ?? ''}`.trim();

/**
 * Sums up the changes, such as "3 tasks would change something on 20 hosts" in check mode. Otherwise it says "reported
 * a change", because most logs of a `--check` run do not say that they are one.
 */
export function describeAmount(run: Run, { tasks, hosts }: { tasks: number; hosts: number }): string {
  return `${plural(tasks, 'task')} ${run.isCheckMode ? 'would change something' : 'reported a change'} on ${plural(hosts, 'host')}`;
}

/** Counts a file's variants, such as "2 variants", or says why there is nothing to compare. */
export function describeVariants({ variants }: FileChange): string {
  const [first] = variants;
  if (!first || variants.length > 1 || first.isSame) return plural(variants.length, 'variant');
  return first.diff === null ? 'no diff' : 'not compared';
}

/** Caveats about a variant, as whole sentences. */
export function remarksOn(variant: Variant, { variants }: FileChange): string[] {
  const { diff, hosts, isGuess, isSame, extra, missing } = variant;
  const isReordered = variant !== variants.at(-1) && extra.length === 0 && missing.length === 0;
  return [
    diff === null && 'There is no diff. Either the module gives none, or Ansible ran without --diff.',
    isGuess && "This text was printed above the result. It may be the module's diff, or unrelated output.",
    !isSame && hosts.length > 1 && 'The log cannot tell whether these hosts changed in the same way.',
    isReordered && 'This variant has the same lines as the commonest one, in another order.',
  ].filter((remark) => remark !== false);
}

export const ONLY_HERE = 'Only in this variant, not in the commonest one';
export const NOT_HERE = 'In the commonest variant, but missing from this one';

/** A variant's heading, such as "Variant 1 of 2, on 3 hosts". */
export function describeVariant(variant: Variant, { variants }: FileChange): string {
  const lead = variants.length > 1 ? `Variant ${variants.indexOf(variant) + 1} of ${variants.length}, on` : 'On';
  return `${lead} ${plural(variant.hosts.length, 'host')}`;
}

/** The hosts of the rarest variant, if they are fewer than those of the commonest. */
export function oddHosts({ variants: [rarest, ...others] }: FileChange): string[] {
  return rarest && rarest.hosts.length < (others.at(-1)?.hosts.length ?? 0) ? rarest.hosts : [];
}

export const DEVIATION_TITLES: Record<DeviationKind, string> = {
  differs: 'Changed differently in the two runs',
  'not-promised': 'Changed only in the later run',
  'not-made': 'Changed only in the earlier run',
};

/** Caveats about a deviation, as whole sentences. */
export function remarksOnDeviation({ kind, instead, isUnsure }: Deviation): string[] {
  const run = kind === 'not-made' ? 'later' : 'earlier';
  const other =
    instead === null ? `The ${run} run has no result for it.` : `In the ${run} run the task was ${instead}.`;
  return [
    kind !== 'differs' && other,
    kind === 'not-promised' &&
      instead === 'skipped' &&
      'A dry run skips commands, and modules that have no check mode.',
    isUnsure && `A host ${MAY_BE_SWAPPED}.`,
  ].filter((remark) => remark !== false);
}

export function describeKept({ kept, uncompared }: DryRunDifferences): string {
  const rest =
    uncompared > 0
      ? ` For ${plural(uncompared, 'change')} in both runs there is no diff to compare; --diff gives one.`
      : '';
  return `${plural(kept, 'change')} ${kept === 1 ? 'was' : 'were'} the same in both runs.${rest}`;
}
