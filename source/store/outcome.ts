/** The outcomes that a result can have, from the least to the most severe. */
export const OUTCOMES = ['skipped', 'ok', 'changed', 'ignored', 'rescued', 'unreachable', 'failed'] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** The status that Ansible printed for a result. `ignored` and `rescued` are not statuses, but flags on a failure. */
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

/** Returns `SEVERITY[status]`. The comparisons are several times quicker than a look-up by a key that varies. */
export function severityOf(status: Status): number {
  if (status === 'ok') return SEVERITY.ok;
  if (status === 'skipped') return SEVERITY.skipped;
  return status === 'changed' ? SEVERITY.changed : SEVERITY[status];
}

/** Whether this is `failed` or `unreachable`. A failure that was ignored or rescued has another outcome. */
export const isFailure = (outcome: Outcome | undefined): boolean => outcome === 'failed' || outcome === 'unreachable';

export const outcomeAt = (severity: number): Outcome => OUTCOMES[severity] ?? 'skipped';

/** The status of a loop after one more item has been added to it. */
export function combine(loop: Status, item: Status): Status {
  if (loop === 'unreachable' || item === 'unreachable') return 'unreachable';
  return severityOf(item) > severityOf(loop) ? item : loop;
}
