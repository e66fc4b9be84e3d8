import { readFileSync } from 'node:fs';
import type { Disagreement } from './compare.ts';
import type { Event, FailureEvent, AnsibleRun } from './ansible-run.ts';

/** A case in which a log does not show what Ansible did, so that playbill is allowed a wrong answer. */
export interface BlindSpot {
  /** The name of the blind spot's row in docs/verdict.md. A test checks that the two are equal. */
  name: string;
  /** The kinds of wrong answer that this blind spot can explain. */
  excuses: Disagreement[];
  /** True if the blind spot excuses nothing once playbill has the playbook and the inventory. */
  isSettledByProject?: boolean;
  /** Whether a run has this blind spot. playbill's report is not consulted, so its faults cannot excuse themselves. */
  isIn(ansibleRun: AnsibleRun): boolean;
}

const isUnignoredFailure = (event: Event) =>
  event.kind === 'missing-role' || (event.kind === 'failure' && event.counted !== 'ignored');

const isInBlock = (event: Event) => 'inRescuedBlock' in event && (event.inRescuedBlock || event.inBlockWithAlways);

/**
 * Whether a meta task with one of `actions` ran after a failure. With 'in its block', both must be in the same play,
 * and each must be inside a block that has a `rescue` or `always` section.
 */
function ranMetaAfterFailure(events: Event[], actions: string[], where: 'in its block' | 'anywhere'): boolean {
  let hasFailed = false;
  for (const event of events) {
    if (isUnignoredFailure(event) && (where === 'anywhere' || isInBlock(event))) hasFailed = true;
    if (event.kind === 'play' && where === 'in its block') hasFailed = false;
    const isWanted =
      event.kind === 'meta' && actions.includes(event.action) && (where === 'anywhere' || isInBlock(event));
    if (hasFailed && isWanted) return true;
  }
  return false;
}

const hasAbortBanner = ({ log }: AnsibleRun) => readFileSync(log, 'utf8').includes('NO MORE HOSTS LEFT');

const stopsOthers = (event: Event) => isUnignoredFailure(event) && 'stopsOthers' in event && event.stopsOthers;

const RETRY_LIST_SHORT: Disagreement[] = ['retry host missing', 'retry host missing, with a caution'];

/** Whether Ansible's retry file has a host that appears in neither the log's results nor its recap. */
function hasUnnamedHost({ log, retryHosts }: AnsibleRun): boolean {
  const text = readFileSync(log, 'utf8');
  return retryHosts.some((host) => !new RegExp(`(?:\\[|"|^|\\| |m)${host}(?:\\]|": ?\\{| +:|\x1b)`, 'm').test(text));
}

/** Whether a role was missing and Ansible gave no failed result for it. Newer versions give one straight away. */
const hasMissingRoleWithoutResult = (events: Event[]) =>
  events.some((event, at) => {
    const next = events[at + 1];
    return event.kind === 'missing-role' && !(next?.kind === 'failure' && next.isInclude);
  });

export const BLIND_SPOTS: BlindSpot[] = [
  {
    name: 'An abort with no banner',
    excuses: ['retry host missing, with a caution', 'state wrong'],
    isSettledByProject: true,
    isIn: (ansibleRun) => ansibleRun.events.some(stopsOthers) && !hasAbortBanner(ansibleRun),
  },
  {
    name: 'An abort for an ignored unreachable host',
    excuses: ['failed run not called failed', ...RETRY_LIST_SHORT, 'state wrong'],
    isSettledByProject: true,
    isIn: ({ events }) =>
      events.some((event) => event.kind === 'failure' && event.task.startsWith('connect') && event.stopsOthers),
  },
  {
    name: 'Batches that end_play cancels',
    excuses: ['state wrong'],
    isSettledByProject: true,
    isIn: ({ events }) => events.some((event) => event.kind === 'meta' && event.action === 'end_play'),
  },
  {
    name: 'An abort for a failure that is rescued',
    excuses: ['failed run not called failed', ...RETRY_LIST_SHORT, 'state wrong'],
    isIn: ({ events }) =>
      events.some((event) => stopsOthers(event) && 'inRescuedBlock' in event && event.inRescuedBlock),
  },
  {
    name: 'Hosts that a play never names',
    excuses: ['retry host missing, with a caution'],
    isIn: (ansibleRun) =>
      ansibleRun.setting.startsWith('no-') ||
      ansibleRun.events.some(({ kind }) => kind === 'missing-role') ||
      ansibleRun.events.some((event) => event.kind === 'failure' && event.isRunOnce) ||
      hasUnnamedHost(ansibleRun),
  },
  {
    name: 'Hosts that the log never names',
    excuses: ['retry host missing'],
    isSettledByProject: true,
    isIn: hasUnnamedHost,
  },
  {
    name: 'Errors that were cleared',
    excuses: ['passed run not called ok', 'retry host too many', 'failure marked wrongly', 'state wrong'],
    isIn: ({ events }) => ranMetaAfterFailure(events, ['clear_host_errors'], 'anywhere'),
  },
  {
    name: 'A failure that arrives after end_play',
    excuses: ['passed run not called ok', 'retry host too many'],
    isIn: ({ events }) =>
      events.some((event, at) => {
        const before = events[at - 1];
        return isUnignoredFailure(event) && before?.kind === 'meta' && before.action === 'end_play';
      }),
  },
  {
    name: 'A failure before end_play',
    excuses: ['passed run not called ok', 'failure marked wrongly'],
    isIn: ({ events, exitStatus }) => exitStatus === 0 && ranMetaAfterFailure(events, ['end_play'], 'anywhere'),
  },
  {
    name: 'A missing include inside a rescued block',
    excuses: ['passed run not called ok', 'retry host too many', 'state wrong', 'pending handlers wrong'],
    isIn: ({ events }) =>
      events.some(
        (event) =>
          (event.kind === 'missing-role' || (event.kind === 'failure' && event.isInclude)) && event.inRescuedBlock,
      ),
  },
  {
    name: 'A meta task in a rescue or always section',
    excuses: [
      'failed run not called failed',
      'passed run not called ok',
      ...RETRY_LIST_SHORT,
      'retry host too many',
      'state wrong',
    ],
    isIn: ({ events }) => ranMetaAfterFailure(events, ['end_play', 'end_host', 'clear_host_errors'], 'in its block'),
  },
  {
    name: 'A handler that fails inside a block',
    excuses: ['failed run not called failed', 'retry host missing', 'failure marked wrongly', 'state wrong'],
    isIn: ({ events }) =>
      events.some((event) => event.kind === 'failure' && event.isHandler && event.counted === 'rescued'),
  },
  {
    name: 'Several failures of one host',
    excuses: ['failure marked wrongly'],
    isIn: ({ events, setting }) => {
      const hostsWith = (counter: string) =>
        events.flatMap((event) => (event.kind === 'failure' && event.counted === counter ? event.host : []));
      const isMixedWith = (counter: string) => hostsWith('rescued').some((host) => hostsWith(counter).includes(host));
      const failures = events.filter((event) => event.kind === 'failure');
      const isRescuedLater = ({ host, counted }: FailureEvent, at: number) =>
        counted === 'failures' &&
        failures.slice(at).some((later) => later.host === host && later.counted === 'rescued');
      if (failures.some(isRescuedLater)) return true;
      return setting.startsWith('no-') ? isMixedWith('failures') : setting.startsWith('json') && isMixedWith('ignored');
    },
  },
  {
    name: 'An error on a standard error that was not kept',
    excuses: ['failed run not called failed', ...RETRY_LIST_SHORT, 'state wrong'],
    isIn: ({ events, setting }) => setting === 'stdout-only' && hasMissingRoleWithoutResult(events),
  },
];
