import { perRevision, type Exit, type Run, type RunStatus, type UnreadLine } from '../store/run.ts';
import { groupBy } from '../util/group-by.ts';
import { plural } from '../util/words.ts';
import { endingOf } from './ending/ending.ts';
import { doubtsAboutErrors } from './errors.ts';
import { ownRecap } from './recap-check.ts';

export { failedHosts, realFailures } from './aftermath.ts';

// A run's status, with the sentences that qualify it.

export const statusOf = (run: Run): RunStatus => endingOf(run).status();

/**
 * Whether the run passed without any host. Ansible then exits with 0, though the usual reason is a wrong pattern or
 * inventory.
 */
export const didNothing = (run: Run): boolean =>
  statusOf(run) === 'ok' && !run.fetch && run.hosts.all.length === 0 && !ownRecap(run)?.size;

/**
 * Whether the run did nothing because no host matched. Only text logs and ansible-runner's events say so. In other
 * formats, tags that selected no task look the same.
 */
export const matchedNoHost = (run: Run): boolean => didNothing(run) && run.plays.some((play) => play.hasNoHosts);

function describeExits(run: Run): string[] {
  const quote = ({ text, line }: Exit) => (line === null ? text : `line ${line}: ${text}`);
  if (run.exit && endingOf(run).failedByExitAlone()) {
    const reason =
      run.recap && !run.record
        ? ' Ansible may have printed the reason on standard error, which a log does not always include.'
        : '';
    return [`No task failed, but the command did (${quote(run.exit)}).${reason}`];
  }
  return run.laterExit && statusOf(run) !== 'failed'
    ? [`Something failed after this run (${quote(run.laterExit)}).`]
    : [];
}

const LOOKS: Record<UnreadLine['look'], string> = {
  failure: 'looks like a failure, and could not be read',
  'recap row': 'looks like a row of a recap, and could not be read',
  binary: 'is not text, or is in another encoding, and could not be read',
  lost: 'was left out by journalctl, which prints a long line only with --all',
  cut: 'says that the log was cut short while the job went on',
};

function describeUnread({ unread }: Run): string[] {
  return [...groupBy(unread, ({ look }) => look)].map(([look, [first, ...others]]) => {
    const more = others.length > 0 ? ` The same goes for ${plural(others.length, 'later line')}.` : '';
    return `Line ${first.line} ${LOOKS[look]}.${more}`;
  });
}

/** The sentences that qualify a run's status: what could not be read, and what the log leaves uncertain. */
export const caveatsOf = perRevision((run): string[] => {
  const caveats = [...describeUnread(run), ...describeExits(run), ...run.caveats, ...doubtsAboutErrors(run)];
  if (run.fetchProblem) caveats.push(run.fetchProblem);
  if (matchedNoHost(run))
    caveats.unshift('No host matched, so this run did nothing. Check its host pattern and inventory.');
  else if (didNothing(run))
    caveats.unshift('This run did nothing: no host matched, or no task was selected (check --tags).');
  // Ansible may explain why nothing ran in an error that it does not treat as fatal.
  const reason = didNothing(run) && run.warnings.find(({ kind }) => kind === 'error');
  if (reason) caveats.unshift(reason.text);
  return [...caveats, ...endingOf(run).doubts()];
});
