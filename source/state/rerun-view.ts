import { mayBeSameDeployment } from '../analysis/hosts/fleet.ts';
import { repeatedTasks } from '../analysis/limit-effects.ts';
import { taskLabel } from '../analysis/outcome-words.ts';
import { adviceOn, isRemembered, owedAt } from '../analysis/owed.ts';
import { commandToResume, mayResume } from '../analysis/recorded-command.ts';
import { ADD_TO_COMMAND, describeRepeated, hostsToRerun, leftOutOfLimit, rerunOf } from '../analysis/rerun.ts';
import { jobOf } from '../diagnosis/jobs.ts';
import type { Invocation } from '../store/record.ts';
import { plain } from '../util/sentence.ts';
import { shellCommand } from '../util/shell.ts';
import { plural, someOf } from '../util/words.ts';
import type { FocusAction } from './actions.ts';
import { documentOf } from './document/document.ts';
import { paragraph, type Node } from './document/node.ts';
import { actOnDocument } from './document/reduce.ts';
import { rowsOf } from './document/rows.ts';
import { viewSize } from './notices.ts';
import { request, type RerunChoice, type RerunView, type RunState } from './state.ts';
import { closeView, openView, withTopView } from './views.ts';

// The view that `y r` opens. It lists the ways to run the playbook again, with cautions to read before copying one.

/** Opens the view. Returns null if there is nothing to choose or to read, and the caller then copies the limit. */
export function openRerun(state: RunState, hosts: readonly string[]): RunState | null {
  const { store, run } = state;
  const invocation = mayResume(run) ? (run.record?.invocation ?? null) : null;
  const limited = limitedChoices(state, invocation, hosts);
  const hasWork = jobOf(store, run).unresolved.includes(run) || owedAt(store, run).length > 0;
  const choices = invocation && hasWork ? [sameCommand(state, invocation), ...limited] : limited;
  const isPlain = !invocation && choices.length === 1 && hosts.length > 0 && repeatedTasks(run, hosts).length === 0;
  return choices.length === 0 || isPlain ? null : openView({ ...state, wraps: true }, viewOf(choices, 0));
}

function sameCommand(state: RunState, invocation: Invocation): RerunChoice {
  const { run } = state;
  const narrower = rerunOf(run, hostsToRerun(state.store, run));
  return {
    title: 'The same hosts as before (safest)',
    what: 'the command',
    text: commandToResume(invocation, null),
    cautions: [
      ...describeRepeated(run, null),
      ...(narrower.limit === null ? narrower.gaps : []),
      ...owedCautions(state),
      ...cautionsOn(state, invocation),
    ],
  };
}

/** The choices that run only some hosts. With no `invocation`, each is a `--limit` and not a whole command. */
function limitedChoices(state: RunState, invocation: Invocation | null, hosts: readonly string[]): RerunChoice[] {
  const { store, run } = state;
  const all = hostsToRerun(store, run);
  const unreached = jobOf(store, run).hostsNotReached(run);
  const failed = `${plural(all.length, 'host')} that failed or stopped`;
  const choice = (title: string, chosen: readonly string[], withUnreached: boolean): RerunChoice[] => {
    const { limit, gaps, effects } = rerunOf(run, chosen);
    if (limit === null) return [];
    const cautions = [
      ...gaps,
      ...effects,
      ...leftOutOfLimit(store, run, withUnreached).map(plain),
      ...owedCautions(state),
      ...(invocation ? cautionsOn(state, invocation) : [ADD_TO_COMMAND]),
    ];
    return invocation
      ? [{ title, what: 'the command', text: commandToResume(invocation, limit), cautions }]
      : [{ title, what: 'the limit', text: limit, cautions }];
  };
  const wider = `${plural(unreached.length, 'host')} not reached`;
  return [
    ...choice(hosts.length < all.length ? `${hosts.length} of the ${failed}` : `The ${failed}`, hosts, false),
    ...(unreached.length > 0
      ? choice(all.length > 0 ? `The ${failed}, and the ${wider}` : `The ${wider}`, [...all, ...unreached], true)
      : []),
  ];
}

function owedCautions({ store, run }: RunState): string[] {
  return (['handler', 'task'] as const).flatMap((kind) => {
    const own = owedAt(store, run).filter((owed) => owed.kind === kind);
    const [first] = own;
    if (!first) return [];
    const names = someOf([...new Set(own.map(taskLabel))], 3);
    if (kind === 'task') return `To check by hand: ${names}. ${adviceOn(first)}`;
    return mayResume(run) && isRemembered(run)
      ? `--resume also runs these lost handlers, on each host that the new run reaches: ${names}.`
      : `Handlers that never ran: ${names}. ${adviceOn(first)}`;
  });
}

const hasLaterRun = ({ store, run }: RunState) =>
  store.runs.slice(store.numberOf(run)).some((other) => !other.isCheckMode && mayBeSameDeployment(other, run));

const cautionsOn = (state: RunState, { wrapper, withheld }: Invocation): string[] => [
  ...(hasLaterRun(state)
    ? [
        "This is not the deployment's latest run. If a later run had other variables, this command may undo its changes.",
      ]
    : []),
  ...(wrapper
    ? [
        `This playbook was started by ${shellCommand(wrapper)}, and the command above repeats only the playbook. To repeat everything, put playbill run --resume in front of the original command.`,
      ]
    : []),
  ...(withheld.length > 0
    ? [`The recording does not keep the value of ${withheld.join(', ')}, which the original run had set.`]
    : []),
  "Environment variables other than Ansible's own come from the shell that you paste the command into.",
];

function viewOf(choices: readonly RerunChoice[], chosen: number): RerunView {
  const { text = '', cautions = [] } = choices[chosen] ?? {};
  const titles = choices.map(({ title }, index) =>
    index === chosen ? paragraph(`(*) ${title}`, 'strong') : paragraph(`( ) ${title}`, 'dim'),
  );
  const nodes: Node[] = [
    ...titles,
    paragraph(''),
    paragraph(text, 'key'),
    paragraph(''),
    ...cautions.map((caution) => paragraph(caution)),
    paragraph('playbill only copies this, and does not run it.', 'dim'),
  ];
  return { kind: 'document', name: 'rerun', choices, chosen, document: documentOf(nodes) };
}

/** Whether the end of the view is on the screen. */
export function isShownWhole(state: RunState, { document }: RerunView): boolean {
  const { width, height } = viewSize(state);
  return document.top + height >= rowsOf(document, { width, height, wraps: true }).length;
}

/** Handles the keys that are special in this view. Returns null for any other, which acts as in any document. */
export function reduceRerun(state: RunState, view: RerunView, action: FocusAction): RunState | null {
  if (state.findPrompt !== null) return null;
  // Wrapping stays on, or the end of the command would be out of sight.
  if (action.type === 'wrap') return state;
  if (action.type === 'nextPane')
    return withTopView(state, viewOf(view.choices, (view.chosen + 1) % view.choices.length));
  if (action.type !== 'open') return null;
  if (!isShownWhole(state, view)) {
    const paged = actOnDocument(state, view.document, viewSize(state), { type: 'move', movement: 'pageDown' });
    return withTopView(state, { ...view, document: paged?.document ?? view.document });
  }
  const { text = '', what = '' } = view.choices[view.chosen] ?? {};
  return request(closeView(state), { type: 'copy', text, what });
}
