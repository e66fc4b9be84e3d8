import { detached } from '../../store/names.ts';
import type { Run } from '../../store/run.ts';
import type { TextSource } from './text-source.ts';

/** ansible-pull prints its checkout as an ad-hoc result. Describes that checkout, if `run` consists of nothing else. */
export function describeCheckout(run: Run, source: TextSource): string | undefined {
  const { entries } = run;
  const [result, ...others] = run.isAdHoc ? run.tasks().flatMap((task) => task.results()) : [];
  if (!result || others.length > 0 || entries.isFailure(result) || !entries.body(result)) return undefined;
  const revision = /"after": "([\da-f]{40})",\s+"before": /.exec(source.textOf(entries.body(result)))?.[1];
  return revision && `${detached(revision)} (${entries.status(result)}, line ${run.line})`;
}
