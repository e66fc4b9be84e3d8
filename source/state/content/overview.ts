import { countChanges } from '../../analysis/changes/changed-entries.ts';
import { describeAmount, whyNoChanges } from '../../analysis/changes/words.ts';
import { shortHost } from '../../analysis/host-names.ts';
import { describeTolerated, taskLabel } from '../../analysis/outcome-words.ts';
import { slowestFirst } from '../../analysis/timings.ts';
import { checkRecap, describeGaps, describeHidden } from '../../diagnosis/recap-check.ts';
import { COUNTERS, hostLabel, type Counter, type Recap, type Run } from '../../store/run.ts';
import { sortNaturally } from '../../util/natural-order.ts';
import { printable } from '../../util/printable.ts';
import { cut, pad, widthOf } from '../../util/width.ts';
import { duration, plural } from '../../util/words.ts';
import { labelled, note, paragraph, type Node } from '../document/node.ts';
import { keyOf, type BindingName } from '../keys.ts';
import { scopeOf } from '../selectors.ts';
import type { RunState } from '../state.ts';

const WIDEST_HOST = 44;

/** How much of the first warning is shown, so that it fits on one row at 80 columns. */
const WARNING_WIDTH = 55;

/** The recap's counters that always have a column. Any other gets one only if some host has a count in it. */
const ALWAYS_SHOWN: readonly Counter[] = ['ok', 'changed', 'failed'];

/** The overview of a run that passed: a few facts, each with the key that tells more, and then Ansible's recap. */
export function overviewNodes(state: RunState): Node[] {
  const { run } = state;
  const scope = scopeOf(state);
  const changes = countChanges(scope);
  const [slowest] = slowestFirst(scope);
  const [warning] = run.warnings;
  const tolerated = describeTolerated(run).join(', ');
  const fact = (label: string, text: string, key: BindingName) =>
    labelled(`${label} (press ${keyOf(key)})`, 'key', text);
  return [
    changes.tasks > 0
      ? fact('Changes', describeAmount(run, changes), 'changes')
      : labelled('Changes', 'key', whyNoChanges(run)),
    ...(tolerated ? [fact('Errors', tolerated, 'failures')] : []),
    ...(warning ? [fact('Warnings', cut(printable(warning.text.slice(0, 200)), WARNING_WIDTH), 'warnings')] : []),
    ...(slowest ? [fact('Slowest', `${taskLabel(slowest)}, ${duration(slowest.duration)}`, 'timings')] : []),
    ...recapNodes(run),
  ];
}

function recapTable(run: Run, recap: Recap): Node {
  const rows = sortNaturally([...recap], ([host]) => host).map(([host, row]) => ({ name: shortHost(run, host), row }));
  const width = Math.min(
    WIDEST_HOST,
    rows.reduce((most, { name }) => Math.max(most, widthOf(name)), 'host'.length),
  );
  const columns = COUNTERS.filter((counter) => ALWAYS_SHOWN.includes(counter) || rows.some(({ row }) => row[counter]));
  const line = (name: string, cellOf: (counter: Counter) => string) =>
    (widthOf(name) > width ? name : pad(name, width)) +
    columns.map((counter) => cellOf(counter).padStart(Math.max(6, counter.length + 2))).join('');
  const lines = [
    line('host', String),
    ...rows.map(({ name, row }) => line(name, (counter) => `${row[counter] ?? '-'}`)),
  ];
  const value = rows.length > 0 ? lines.join('\n') : 'The recap lists no hosts.';
  return { key: "Ansible's recap", value, form: 'text', hang: width + 2 };
}

/** The recap as a table, and whether the results in the log add up to it. */
export function recapNodes(run: Run): Node[] {
  const check = checkRecap(run);
  if (!check || !run.recap) return [paragraph('There is no recap to check the results against.', 'dim')];
  const recap = recapTable(run, run.recap);
  if (check.agrees) return [recap, paragraph("The results add up to Ansible's recap.", 'dim')];
  if (check.isHidden) return [recap, paragraph(describeHidden(check), 'dim')];
  if (run.unread.length > 0) return [note(`The results cannot be checked: ${check.reason}.`), recap];
  const mismatches = sortNaturally(check.mismatches, ({ host }) => host);
  const gaps = mismatches.map((mismatch) => `${hostLabel(mismatch.host)}: ${describeGaps(mismatch)}`);
  const warning = `The results do not add up to Ansible's recap on ${plural(gaps.length, 'host')}. Likely reason: ${check.reason}.`;
  return [
    note(warning),
    recap,
    { key: 'What the recap counts, compared with the log', value: gaps.join('\n'), form: 'text' },
  ];
}
