import { keyOfTask } from '../diagnosis/debts.ts';
import { endingOf } from '../diagnosis/ending/ending.ts';
import { handlerRunsOf, type HandlerRun } from '../diagnosis/handler-runs.ts';
import { debtKey, type Debt } from '../store/debt.ts';
import type { ResumeProblem } from '../store/record.ts';
import { perRevision, type Run } from '../store/run.ts';
import type { Sentence } from '../util/sentence.ts';

const AFTER_ITS_TURN: Record<HandlerRun['outcome'], string | null> = {
  passed: null,
  failed: 'The handler failed when it was run again.',
  ignored: 'The handler failed when it was run again, and the failure was ignored.',
  skipped: 'The handler was skipped, because its condition was false.',
  unfinished: "The run stopped partway through the handler's tasks.",
};

const PROBLEMS: Record<ResumeProblem, string> = {
  'no-handler': 'The play no longer has a handler of this name. It has been renamed or removed.',
  'not-notified': 'The task that first notified this handler no longer notifies it.',
  'dry-run': 'The play ran in check mode, so nothing was notified.',
};

const outcomesOf = perRevision(
  (run) => new Map(handlerRunsOf(run).map(({ task, host, outcome }) => [keyOfTask(task) + host, outcome])),
);

const statesOf = perRevision(
  (run) =>
    new Map(
      endingOf(run)
        .hosts()
        .map(({ host, state }) => [host, state]),
    ),
);

/**
 * Why a finished run did not pay an earlier handler's debt on a host. Null if it had no `--resume` and did not try to.
 */
export function whyUnpaid(run: Run, debt: Debt, host: string): Sentence | null {
  const resumed = run.record?.resumed;
  if (debt.kind === 'task') return null;
  if (run.isCheckMode) return resumed ? ['This was a dry run, so nothing was notified.'] : null;
  const afterTurn = AFTER_ITS_TURN[outcomesOf(run).get(debtKey(debt) + host) ?? 'passed'];
  if (afterTurn !== null) return [afterTurn];
  if (!resumed) return null;
  const [problem, state] = [resumed.get(host)?.get(debt.name), statesOf(run).get(host)];
  if (problem === null) return ['The handler was notified again, but the play ended for the host before it ran.'];
  if (problem) return [PROBLEMS[problem]];
  if (state === undefined) return ['The run with --resume did not include this host.'];
  if (!debt.trigger) return ['The recording does not tell which task notified the handler, so it cannot be resumed.'];
  const task = ['"', { name: debt.trigger.name }, '"'];
  return state === 'finished'
    ? [
        'The run with --resume never reached ',
        ...task,
        ' on the host. That task or its play has been renamed, removed or left out.',
      ]
    : ['In the run with --resume, the host did not get past ', ...task, '.'];
}

/** The hosts on which `--resume` notified each handler and the handler then passed, by the handler's name. */
export function resumedHandlers(run: Run): Map<string, string[]> {
  const passed = new Map<string, string[]>();
  const done = new Set(
    handlerRunsOf(run).flatMap(({ task, host, outcome }) => (outcome === 'passed' ? `${task.name}\n${host}` : [])),
  );
  for (const [host, handlers] of run.record?.resumed ?? [])
    for (const [name, problem] of handlers)
      if (problem === null && done.has(`${name}\n${host}`))
        (passed.get(name) ?? passed.set(name, []).get(name))?.push(host);
  return passed;
}
