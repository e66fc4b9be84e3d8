import type { FileChange } from '../analysis/changes/changes.ts';
import { describeAmount, lacksDiffs } from '../analysis/changes/words.ts';
import { countChanges } from '../analysis/changes/changed-entries.ts';
import { nameOf } from '../analysis/outcome-words.ts';
import { hostsToRerun } from '../analysis/rerun.ts';
import type { Scope } from '../analysis/scope.ts';
import { fatalErrors } from '../diagnosis/errors.ts';
import { realFailures } from '../diagnosis/verdict.ts';
import type { Store } from '../store/store.ts';
import { groupBy } from '../util/group-by.ts';
import { plural } from '../util/words.ts';
import { fileWords } from './changes.ts';
import { hostWords, item, type ReportContent } from './content.ts';

// The start of the summary that `playbill run` prints at its end. The user has just watched the run, and wants to know
// what to do next.

const MOST = { tasks: 3, hosts: 5, changes: 15 };

/** One line for each task that still fails. The causes come later in the summary. */
export function toFixContent(store: Store, { run }: Scope): ReportContent {
  const open = new Set(hostsToRerun(store, run));
  const failures = realFailures(run).filter(({ entry }) => open.has(run.hostName(entry)));
  const byTask = [...groupBy(failures, ({ task }) => nameOf(task))];
  const items = [
    ...(fatalErrors(run).length > 0 ? [item('The error that stopped Ansible')] : []),
    ...byTask.slice(0, MOST.tasks).map(([name, own]) => {
      const hosts = [...new Set(own.map(({ entry }) => run.hostName(entry)))];
      return item({ name }, ', on ', hostWords(hosts, MOST.hosts));
    }),
    ...(byTask.length > MOST.tasks ? [item(`and ${plural(byTask.length - MOST.tasks, 'more task')}`)] : []),
  ];
  return items.length > 0 ? [{ kind: 'heading', words: ['Fix this first; the cause is shown below'] }, ...items] : [];
}

/** The files that a dry run would change, and then its other changes. */
export function wouldChangeContent(scope: Scope, changes: readonly FileChange[]): ReportContent {
  if (changes.length === 0) return [{ kind: 'line', words: ['This dry run found nothing to change.'] }];
  const filesFirst = changes.toSorted((a, b) => Number(b.file !== null) - Number(a.file !== null));
  const items = filesFirst.slice(0, MOST.changes).map((change) => {
    const hosts = change.variants.flatMap((variant) => variant.hosts);
    const what = change.file === null ? [{ name: nameOf(change.task) }] : fileWords(change);
    return item(...what, ', on ', hostWords([...new Set(hosts)], MOST.hosts));
  });
  const rest = changes.length - items.length;
  return [
    { kind: 'heading', words: [`This was a dry run: ${describeAmount(scope.run, countChanges(scope))}`] },
    ...items,
    ...(rest > 0 ? [item(`and ${rest} more; --changes lists them all`)] : []),
    ...(lacksDiffs(changes) ? [item('Add --diff to see which files would change, and how.')] : []),
  ];
}
