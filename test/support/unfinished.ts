import { runOf } from './read.ts';

/** The status, whether it was aborted, the hosts to retry, and those that may not have finished. */
export async function verdict(text) {
  const run = await runOf(text);
  const unsure = run.unfinished.filter(({ certain }) => !certain).map(({ host }) => host);
  return [run.status, run.aborted, run.retry_hosts.join(), unsure.join()];
}
