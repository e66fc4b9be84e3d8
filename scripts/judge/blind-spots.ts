import { readFileSync } from 'node:fs';
import type { Disagreement } from './compare.ts';
import type { Event, Recording } from './record.ts';

/** Something that a log cannot tell. docs/verdict.md lists each by this name. */
export interface BlindSpot {
  name: string;
  excuses: Disagreement[];
  /** Decided from what Ansible did, so that a fault in playbill cannot excuse itself. */
  isIn(recording: Recording): boolean;
}

const isTrouble = (event: Event) =>
  event.kind === 'missing-role' || (event.kind === 'failure' && event.counted !== 'ignored');

const isInBlock = (event: Event) => 'inRescuedBlock' in event && (event.inRescuedBlock || event.inBlockWithAlways);

/** Whether a meta task with one of these actions ran after a failure. */
function ranMetaAfterFailure(events: Event[], actions: string[], where: 'in its block' | 'anywhere'): boolean {
  let hasFailed = false;
  for (const event of events) {
    if (isTrouble(event) && (where === 'anywhere' || isInBlock(event))) hasFailed = true;
    if (event.kind === 'play' && where === 'in its block') hasFailed = false;
    const isWanted =
      event.kind === 'meta' && actions.includes(event.action) && (where === 'anywhere' || isInBlock(event));
    if (hasFailed && isWanted) return true;
  }
  return false;
}

const hasAbortBanner = ({ log }: Recording) => readFileSync(log, 'utf8').includes('NO MORE HOSTS LEFT');

const stopsOthers = (event: Event) => isTrouble(event) && 'stopsOthers' in event && event.stopsOthers;

export const BLIND_SPOTS: BlindSpot[] = [
  {
    name: 'An abort with no banner',
    excuses: ['retry host missing, with a caution'],
    isIn: (recording) => recording.events.some(stopsOthers) && !hasAbortBanner(recording),
  },
  {
    name: 'An abort with no banner inside a block',
    excuses: ['retry host missing'],
    isIn: (recording) =>
      recording.events.some((event) => stopsOthers(event) && isInBlock(event)) && !hasAbortBanner(recording),
  },
  {
    name: 'Hosts that a play never names',
    excuses: ['retry host missing, with a caution'],
    isIn: ({ events, setting }) => setting.startsWith('no-') || events.some(({ kind }) => kind === 'missing-role'),
  },
  {
    name: 'Errors that were cleared',
    excuses: ['passed run not called ok', 'retry host too many', 'failure marked wrongly'],
    isIn: ({ events }) => ranMetaAfterFailure(events, ['clear_host_errors'], 'anywhere'),
  },
  {
    name: 'A missing include inside a rescued block',
    excuses: ['passed run not called ok'],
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
      'retry host missing',
      'retry host missing, with a caution',
    ],
    isIn: ({ events }) => ranMetaAfterFailure(events, ['end_play', 'end_host', 'clear_host_errors'], 'in its block'),
  },
  {
    name: 'A handler that fails inside a block',
    excuses: ['failed run not called failed', 'retry host missing', 'failure marked wrongly'],
    isIn: ({ events }) =>
      events.some((event) => event.kind === 'failure' && event.isHandler && event.counted === 'rescued'),
  },
  {
    name: 'An error on a standard error that was not kept',
    excuses: ['failed run not called failed', 'retry host missing', 'retry host missing, with a caution'],
    isIn: ({ events, setting }) => setting === 'stdout-only' && events.some(({ kind }) => kind === 'missing-role'),
  },
];
