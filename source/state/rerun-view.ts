import { NOT_AGAIN } from '../analysis/hosts/words.ts';
import { lostHandlers } from '../analysis/lost-handlers.ts';
import { taskLabel } from '../analysis/outcome-words.ts';
import { commandWithLimit, whyNoCommand } from '../analysis/recorded-command.ts';
import { hostsToRerun, leftOutOfLimit, rerunOf } from '../analysis/rerun.ts';
import { endingOf } from '../diagnosis/ending/ending.ts';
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

// What `y r` opens for a recording: the whole command, to be read before it is copied.

/** Null where only a limit may be copied. */
export function openRerun(state: RunState, hosts: readonly string[]): RunState | null {
  const { record } = state.run;
  const isWhole = endingOf(state.run).isOver() && state.run.reported === null;
  if (!record || !isWhole || whyNoCommand(record.invocation) !== null) return null;
  const choices = choicesOf(state, record.invocation, hosts);
  return choices.length > 0 ? openView({ ...state, wraps: true }, viewOf(choices, 0)) : null;
}

function choicesOf({ store, run }: RunState, invocation: Invocation, hosts: readonly string[]): RerunChoice[] {
  const all = hostsToRerun(store, run);
  const unreached = jobOf(store, run).hostsNotReached(run);
  const failed = `${plural(all.length, 'host')} that failed or stopped`;
  const lost = lostHandlers(store, run).map(taskLabel);
  const choice = (title: string, chosen: readonly string[], withUnreached: boolean): RerunChoice[] => {
    const { limit, gaps } = rerunOf(run, chosen);
    const cautions = [
      ...gaps,
      ...leftOutOfLimit(store, run, withUnreached).map(plain),
      ...(lost.length > 0 ? [`Handlers that never ran: ${someOf(lost, 3)}. ${NOT_AGAIN}`] : []),
      ...cautionsOn(invocation),
    ];
    return limit === null ? [] : [{ title, command: commandWithLimit(invocation, limit), cautions }];
  };
  const wider = `${plural(unreached.length, 'host')} not reached`;
  return [
    ...choice(hosts.length < all.length ? `${hosts.length} of the ${failed}` : `The ${failed}`, hosts, false),
    ...(unreached.length > 0
      ? choice(all.length > 0 ? `The ${failed}, and the ${wider}` : `The ${wider}`, [...all, ...unreached], true)
      : []),
  ];
}

const cautionsOn = ({ wrapper, withheld }: Invocation): string[] => [
  ...(wrapper
    ? [`The run was started by: ${shellCommand(wrapper)}. The command above leaves out whatever else that does.`]
    : []),
  ...(withheld.length > 0 ? [`The run also had ${withheld.join(', ')} set, which the recording does not keep.`] : []),
];

function viewOf(choices: readonly RerunChoice[], chosen: number): RerunView {
  const { command = '', cautions = [] } = choices[chosen] ?? {};
  const titles = choices.map(({ title }, index) =>
    index === chosen ? paragraph(`(*) ${title}`, 'strong') : paragraph(`( ) ${title}`, 'dim'),
  );
  const nodes: Node[] = [
    ...titles,
    paragraph(''),
    paragraph(command, 'key'),
    paragraph(''),
    ...cautions.map((caution) => paragraph(caution)),
    paragraph(
      "playbill does not run it. Variables other than Ansible's own come from the shell that you paste it into.",
      'dim',
    ),
  ];
  return { kind: 'document', name: 'rerun', choices, chosen, document: documentOf(nodes) };
}

/** Whether the end of the view is on the screen. */
export function isShownWhole(state: RunState, { document }: RerunView): boolean {
  const { width, height } = viewSize(state);
  return document.top + height >= rowsOf(document, { width, height, wraps: true }).length;
}

/** Null for an action that means what it does in any document. */
export function reduceRerun(state: RunState, view: RerunView, action: FocusAction): RunState | null {
  if (state.findPrompt !== null) return null;
  // With no wrapping, the end of the command would be out of sight.
  if (action.type === 'wrap') return state;
  if (action.type === 'nextPane')
    return withTopView(state, viewOf(view.choices, (view.chosen + 1) % view.choices.length));
  if (action.type !== 'open') return null;
  if (!isShownWhole(state, view)) {
    const paged = actOnDocument(state, view.document, viewSize(state), { type: 'move', movement: 'pageDown' });
    return withTopView(state, { ...view, document: paged?.document ?? view.document });
  }
  const text = view.choices[view.chosen]?.command ?? '';
  return request(closeView(state), { type: 'copy', text, what: 'the command' });
}
