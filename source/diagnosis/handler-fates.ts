import { isFailure } from '../store/outcome.ts';
import { isEnding, type Script, type Step } from '../store/plan.ts';
import type { Play } from '../store/play.ts';
import type { Location } from '../store/task.ts';
import { hiddenResults } from './hidden.ts';
import { failuresByBatch, isHandlerStep, plannedPlayOf, positionsIn, stepOf } from './planned.ts';
import { stopsByHost } from './unfinished.ts';

/** A handler that a change notified on a host, and of which the batch has no result since. */
export interface Waiting {
  handler: Step;
  host: number;
  by: Location;
  /** The position of the step that notified it. Null if another handler did. */
  from: number | null;
}

/** `ran`: its result is one that the log hides. `hidden`: it may be. `misfit`: by the playbook, it must have run. */
type Fate = 'pending' | 'ran' | 'hidden' | 'misfit';

/** It goes by whether the host got past a point at which handlers are flushed. */
export function fatesIn(batch: Play, script: Script): (waiting: Waiting) => Fate {
  const { run } = batch;
  const { entries } = run;
  const hidden = hiddenResults(run);
  const positions = positionsIn(batch);
  const flushes = script.steps.filter(({ meta }) => meta === 'flush_handlers');
  const endings = script.steps.filter(isEnding);
  const failures = failuresByBatch(run).get(batch) ?? [];
  const failed = new Set(
    failures.flatMap(({ entry }) => (isFailure(entries.outcome(entry)) ? entries.host(entry) : [])),
  );
  const hasHandlerFailed = failures.some(({ task }) => isHandlerStep(task));
  const guards = new Set(failures.map(({ task }) => stepOf(task)?.guard));
  const lastFailure = failures.at(-1);
  const abortedAt = (lastFailure && stepOf(lastFailure.task)?.position) ?? Infinity;
  // --tags can leave out a flush_handlers task, so one counts only where the log shows it or has nothing to show.
  const shown = new Set(batch.tasks.map(stepOf));
  const tags = new Set(plannedPlayOf(batch)?.expected.map((step) => step.tags));
  const isChosen = (flush: Step) => flush.name === null || shown.has(flush) || (hidden.any && tags.has(flush.tags));
  const isSure = (flush: Step) =>
    isChosen(flush) && flush.conditions.length === 0 && !flush.isOptional && !(flush.guard && failures.length > 0);
  /** With these, a host that failed or was stopped can get to its handlers all the same. */
  const mayFlushAnyway =
    script.forcesHandlers ||
    hasHandlerFailed ||
    script.steps.some(({ meta }) => meta === 'clear_host_errors') ||
    ((guards.has('rescue') || guards.has('always')) && flushes.some(({ name }) => name !== null));

  return ({ handler, host, from }) => {
    const name = run.hosts.at(host);
    const stop = stopsByHost(run).get(name);
    const isStopped = stop !== undefined && stop.lastTask?.play === batch;
    const seenAt = positions.get(host) ?? 0;
    const isLost = failed.has(host) || isStopped;
    const reached =
      isLost || !run.recap ? seenAt : (endings.find(({ position }) => position > seenAt)?.position ?? Infinity);
    const flushesBefore = (end: number) =>
      flushes.filter(({ position }) => position > (from ?? seenAt) && position < end);
    const hasFlushed = !hasHandlerFailed && flushesBefore(reached).some(isSure);

    const mayBeHidden = hidden.ok(name) || (hidden.skipped(name) && handler.conditions.length > 0);
    if (!mayBeHidden) return hasFlushed && from !== null ? 'misfit' : 'pending';
    if (hasFlushed) return 'ran';
    // A host's own failure shows where it ended. A stopped host got as far as the failure that stopped it, or past a rescue.
    const end = failed.has(host)
      ? seenAt
      : stop?.isCertain && !guards.has('rescue')
        ? Math.max(seenAt, abortedAt)
        : Infinity;
    return isLost && !mayFlushAnyway && flushesBefore(end).length === 0 ? 'pending' : 'hidden';
  };
}
