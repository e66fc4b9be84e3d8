import { perRevision, type Run } from '../store/run.ts';
import { failedHosts, statusOf } from '../diagnosis/verdict.ts';
import { grouped, plural } from '../util/words.ts';

export const hostCount = (run: Run): number => new Set([...run.hosts.all, ...(run.recap?.keys() ?? [])]).size;

/** "FAILED on 3 of 11 hosts": what became of a run, in a few words. */
export const describeOutcome = perRevision((run): string => {
  const status = statusOf(run);
  const [failed, hosts] = [failedHosts(run).length, hostCount(run)];
  if (status === 'incomplete') return run.recap || run.fetch ? 'INCOMPLETE' : 'INCOMPLETE, no recap';
  if (run.fetch) return status === 'ok' ? 'OK' : 'FAILED';
  if (status === 'ok') return hosts === 0 ? 'OK, but no host ran anything' : `OK on ${plural(hosts, 'host')}`;
  if (failed > 0) return `FAILED on ${grouped(failed)} of ${plural(hosts, 'host')}`;
  return run.error ? 'FAILED, stopped by an error' : 'FAILED';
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

export const hostLabel = (host: string): string => host || '(unknown host)';
