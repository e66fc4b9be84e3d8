/** What became of a result, from least to most worth a look. */
export const OUTCOMES = ['skipped', 'ok', 'changed', 'ignored', 'rescued', 'unreachable', 'failed'] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** What Ansible printed. `ignored` and `rescued` are marks on a failure. */
export type Status = Exclude<Outcome, 'ignored' | 'rescued'>;

export const SEVERITY = {
  skipped: 0,
  ok: 1,
  changed: 2,
  ignored: 3,
  rescued: 4,
  unreachable: 5,
  failed: 6,
} as const satisfies Record<Outcome, number>;

/** Comparing is several times quicker than a look-up by a key that varies. */
export function severityOf(status: Status): number {
  if (status === 'ok') return SEVERITY.ok;
  if (status === 'skipped') return SEVERITY.skipped;
  return status === 'changed' ? SEVERITY.changed : SEVERITY[status];
}

/** Failed or unreachable. For an outcome, that means neither ignored nor rescued. */
export const isFailure = (outcome: Outcome | undefined): boolean => outcome === 'failed' || outcome === 'unreachable';

export const outcomeAt = (severity: number): Outcome => OUTCOMES[severity] ?? 'skipped';

/** A loop's status once one more item is in. */
export function combine(loop: Status, item: Status): Status {
  if (loop === 'unreachable' || item === 'unreachable') return 'unreachable';
  return severityOf(item) > severityOf(loop) ? item : loop;
}
