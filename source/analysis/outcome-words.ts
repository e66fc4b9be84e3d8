import { perRevision, type Run } from '../store/run.ts';
import { fatalErrors } from '../diagnosis/errors.ts';
import { ownRecap } from '../diagnosis/recap-check.ts';
import { isAborted } from '../diagnosis/unfinished.ts';
import { failedHosts, statusOf } from '../diagnosis/verdict.ts';
import { grouped, plural } from '../util/words.ts';

export const hostCount = (run: Run): number => new Set([...run.hosts.all, ...(ownRecap(run)?.keys() ?? [])]).size;

/** "FAILED on 3 of 11 hosts": what became of a run, in a few words. */
export const describeOutcome = perRevision((run): string => {
  const status = statusOf(run);
  const [failed, hosts] = [failedHosts(run).length, hostCount(run)];
  if (status === 'incomplete') return run.recap || run.fetch ? 'INCOMPLETE' : 'INCOMPLETE, no recap';
  if (run.fetch) return status === 'ok' ? 'OK' : 'FAILED';
  if (status === 'ok') return hosts === 0 ? 'OK, but no host ran anything' : `OK on ${plural(hosts, 'host')}`;
  const where = failed > 0 ? ` on ${grouped(failed)} of ${plural(hosts, 'host')}` : '';
  if (fatalErrors(run).length > 0) return `FAILED${where}, stopped by an error`;
  return isAborted(run) || run.plays.at(-1)?.wasAborted ? `FAILED${where}, aborted` : `FAILED${where}`;
});

/** "5 errors ignored", "1 rescued". */
export const describeTolerated = perRevision((run): string[] => {
  const outcomes = run.failures().map(({ entry }) => run.entries.outcome(entry));
  const [ignored = 0, rescued = 0] = ['ignored', 'rescued'].map(
    (wanted) => outcomes.filter((outcome) => outcome === wanted).length,
  );
  return [ignored > 0 && `${plural(ignored, 'error')} ignored`, rescued > 0 && `${rescued} rescued`].filter(
    (part) => part !== false,
  );
});

export const playbookName = (run: Run): string | null => run.playbook?.replace(/.*\//, '') ?? null;

/** Stands for a name that the input does not have. */
export const nameOf = ({ name }: { name: string | null }): string => name ?? '(unnamed)';
