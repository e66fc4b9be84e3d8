import { lineOf } from '../../analysis/bodies.ts';
import { nameOf } from '../../analysis/outcome-words.ts';
import { fatalErrors } from '../../diagnosis/errors.ts';
import { isFailure } from '../../store/outcome.ts';
import type { Spot, Task } from '../../store/task.ts';
import { inside, type Pane, type Size, type Slot } from '../frame.ts';
import type { Action, Hint } from '../keys.ts';
import { note, whyEmpty } from '../labels.ts';
import type { Prompt } from '../prompt.ts';
import { span, withCursor, type Row } from '../row.ts';
import { clamp, Scroll, stepOf } from '../scroll.ts';
import type { Session, View } from '../view.ts';
import { HostList } from './host-list.ts';
import { arrange, PANES, type Layout, type ListName, type PaneName } from './layout.ts';
import { hostRow, playRow, taskRow, withoutEchoes } from './list-rows.ts';
import { ResultPane } from './result-pane.ts';
import { Selection } from './selection.ts';

/** One of the three lists, as it is now. */
interface List {
  count: number;
  index: number;
  row(index: number, width: number): Row;
  select(index: number): void;
  whyEmpty: string;
}

const TITLES: Record<PaneName, string> = { plays: '1 Plays', tasks: '2 Tasks', hosts: '3 Hosts', result: '4 Result' };

/** The four panes, each driving the next: plays, tasks, hosts and the result. */
export class Browser implements View {
  readonly selection: Selection;
  private focus: PaneName = 'tasks';
  private isZoomed = false;
  private readonly collapsed = new Set<PaneName>();
  private readonly scrolls = { plays: new Scroll(), tasks: new Scroll(), hosts: new Scroll() };
  private readonly hosts: HostList;
  private readonly result: ResultPane;

  constructor(private readonly session: Session) {
    this.selection = new Selection(() => session.scope);
    this.hosts = new HostList(session);
    this.result = new ResultPane(session);
  }

  get prompt(): Prompt | null {
    return this.focus === 'result' ? this.result.document.prompt : null;
  }

  /** The selected task, unless the filters leave nothing to select. */
  get task(): Task | null {
    const { task } = this.selection;
    return task && this.session.scope.hasTask(task) ? task : null;
  }

  /** The line of the log that the focused pane is at. */
  get line(): number | null {
    const { play, task, entry } = this.selection;
    const ofResult = entry && this.focus !== 'plays' && this.focus !== 'tasks' ? lineOf(this.session.run, entry) : null;
    return (
      ofResult ??
      (this.focus === 'plays' ? play?.line : task?.line) ??
      fatalErrors(this.session.run)[0]?.line ??
      this.session.run.line
    );
  }

  land(): void {
    this.selection.land();
    const { spot } = this.selection;
    const hasFailed = spot !== null && isFailure(spot.task.run.entries.outcome(spot.entry));
    if (spot) this.hosts.reveal(spot.task, spot.entry);
    this.focus = hasFailed ? 'hosts' : fatalErrors(this.session.run).length > 0 ? 'result' : 'tasks';
  }

  goTo(spot: Spot, find?: string): void {
    this.selection.selectSpot(spot);
    if (this.selection.entry) this.hosts.reveal(spot.task, this.selection.entry);
    if (find !== undefined) this.result.find(find);
    if (find !== undefined || !this.isZoomed)
      this.focus = find !== undefined ? 'result' : spot.entry ? 'hosts' : 'tasks';
    this.collapsed.delete(this.focus);
  }

  /** Brings the selection and the result up to date with the run and the filters. */
  update(): void {
    this.selection.fit();
    const { task } = this;
    this.result.show(task && { task, entry: this.selection.entry });
  }

  hints(): Hint[] {
    if (this.prompt)
      return [
        ['open', 'find'],
        ['back', 'cancel'],
      ];
    const common: Hint[] = [
      ['nextPane', 'pane'],
      ['search', 'search'],
    ];
    if (this.focus === 'result')
      return [['open', 'fold'], ...common, ['zoom', 'zoom'], ['copyValue', 'copy'], ['raw', 'raw log']];
    return [
      ['open', 'open'],
      ...common,
      ['hostFilter', 'host'],
      ['nextFailure', 'next failure'],
      ['failures', 'all failures'],
    ];
  }

  draw(size: Size): Pane[][] {
    return this.layout(size).map((column) =>
      column.map((slot) => (slot.name === 'result' ? this.resultPane(slot) : this.listPane(slot.name, slot))),
    );
  }

  act(action: Action, size: Size): boolean {
    const slot = this.layout(size)
      .flat()
      .find(({ name }) => name === this.focus);
    const room = slot ? inside(slot) : size;
    if (this.focus !== 'result') return this.actInList(this.focus, action, room) || this.actOnPanes(action);
    if (action === 'open' && this.result.hasFailed) {
      this.result.reload();
      return true;
    }
    // A search of all output goes on to the next result, not through this one.
    const isForSession =
      this.session.matches !== null && !this.prompt && ['nextMatch', 'previousMatch'].includes(action);
    if (action === 'search') this.session.matches = null;
    return (!isForSession && this.result.document.act(action, room)) || this.actOnPanes(action);
  }

  private actInList(name: ListName, action: Action, { height }: Size): boolean {
    const step = stepOf(action, height);
    if (step === undefined) return name === 'hosts' && this.actInHosts(action);
    const list = this.list(name);
    const index = clamp(list.index + step, 0, list.count - 1);
    if (list.count > 0 && index !== list.index) list.select(index);
    return true;
  }

  private actInHosts(action: Action): boolean {
    const { task, hosts } = this;
    if (!task) return false;
    const rows = hosts.rows(task);
    const index = hosts.indexOf(task, this.selection.entry);
    const row = rows[index];
    if (!row) return false;
    if (row.isOpen === false && ['open', 'unfold', 'toggle'].includes(action)) hosts.setOpen(row, true);
    else if (row.isOpen && (action === 'fold' || action === 'toggle')) hosts.setOpen(row, false);
    else if (row.depth > 0 && (action === 'fold' || action === 'toggle')) {
      this.list('hosts').select(rows.findLastIndex((each, at) => at < index && each.depth < row.depth));
      if (action === 'toggle') this.actInHosts(action);
    } else return false;
    return true;
  }

  private actOnPanes(action: Action): boolean {
    const at = PANES.indexOf(this.focus);
    switch (action) {
      case 'plays':
      case 'tasks':
      case 'hosts':
      case 'result':
        this.focus = action;
        break;
      case 'nextPane':
      case 'previousPane':
        this.focus = PANES.at((at + (action === 'nextPane' ? 1 : -1)) % PANES.length) ?? this.focus;
        break;
      case 'open':
      case 'unfold':
      case 'fold':
        this.focus = PANES[at + (action === 'fold' ? -1 : 1)] ?? this.focus;
        this.collapsed.delete(this.focus);
        break;
      case 'collapse':
        if (!this.collapsed.delete(this.focus)) this.collapsed.add(this.focus);
        this.isZoomed = false;
        break;
      case 'zoom':
        this.isZoomed = !this.isZoomed;
        break;
      case 'back':
        if (!this.isZoomed) return false;
        this.isZoomed = false;
        break;
      case 'foldAll':
      case 'unfoldAll':
        this.hosts.setAllOpen(action === 'unfoldAll');
        break;
      case 'group':
        this.hosts.toggleGrouping();
        this.focus = 'hosts';
        break;
      case 'wrap':
        return this.result.toggleWrapping();
      case 'copyValue':
        this.copySelection();
        break;
      case 'copyPath':
        this.session.say('A path is copied from a field of the result: press 4, and move to one.');
        break;
      default:
        return false;
    }
    return true;
  }

  private copySelection(): void {
    const { run } = this.session;
    const { play, task, entry } = this.selection;
    const cause = entry ? run.entries.cause(entry) : null;
    if (this.focus === 'plays' && play) this.session.copy(nameOf(play), "the play's name");
    else if (this.focus === 'tasks' && task) this.session.copy(nameOf(task), "the task's name");
    else if (cause !== null) this.session.copy(cause, 'the cause');
    else if (entry) this.session.copy(run.hostName(entry), "the host's name");
  }

  private layout(size: Size): Layout {
    const { run } = this.session;
    const tasks = run.plays.reduce((most, play) => Math.max(most, play.tasks.length), 2);
    // A few rows more than there are hosts leave room for a loop's items.
    const longest = { plays: Math.max(2, run.plays.length), tasks, hosts: run.hosts.all.length + 4 };
    return arrange(size, { focus: this.focus, collapsed: this.collapsed, isZoomed: this.isZoomed, longest });
  }

  private list(name: ListName): List {
    const { scope, runningTask } = this.session;
    const { selection, task } = this;
    const listOf = <T>(
      all: readonly T[],
      index: number,
      row: (each: T, width: number) => Row,
      select: (each: T) => void,
      empty: string,
    ): List => ({
      count: all.length,
      index,
      row: (at, width) => row(all[at] as T, width),
      select: (at) => select(all[at] as T),
      whyEmpty: whyEmpty(scope, empty),
    });
    if (name === 'plays') {
      const plays = scope.plays();
      const index = plays.findIndex((play) => play === selection.play);
      return listOf(
        plays,
        index,
        (play, width) => playRow(scope, play, width),
        (play) => selection.selectPlay(play),
        'No play started.',
      );
    }
    if (name === 'tasks') {
      const tasks = withoutEchoes(selection.play ? scope.play(selection.play).tasks : [], task);
      const row = (each: Task, width: number) => taskRow(scope, each, each === runningTask, width);
      return listOf(
        tasks,
        task ? tasks.indexOf(task) : -1,
        row,
        (each) => selection.selectTask(each),
        'No task ran here.',
      );
    }
    if (!task)
      return listOf(
        [],
        -1,
        () => [],
        () => {},
        'No task, so no hosts.',
      );
    const rows = this.hosts.rows(task);
    const select = (row: (typeof rows)[number]) => {
      this.hosts.isOnGroup = row.kind === 'group';
      if (row.entry) selection.selectSpot({ task, entry: row.entry });
    };
    const empty =
      task === runningTask
        ? 'No host has answered yet.'
        : 'No results: a meta task or an include, or the log ends here.';
    return listOf(
      rows,
      this.hosts.indexOf(task, selection.entry),
      (row, width) => hostRow(task, row, width),
      select,
      empty,
    );
  }

  private listPane(name: ListName, slot: Slot): Pane {
    const { width, height } = inside(slot);
    const list = this.list(name);
    const isFocused = name === this.focus;
    const top = this.scrolls[name].reveal(Math.max(0, list.index), list.count, height);
    const rows = Array.from({ length: Math.min(height, list.count - top) }, (_, offset) =>
      withCursor([span(' '), ...list.row(top + offset, width - 3)], top + offset === list.index, isFocused),
    );
    const position =
      name === 'hosts' && this.task ? this.hosts.describe(this.task, list.index) : `${list.index + 1}/${list.count}`;
    const title = [
      span(TITLES[name], isFocused ? 'accent' : 'strong'),
      span(list.count > 0 ? ` ${position}` : '', 'dim'),
    ];
    // A pane that is only its title line still tells what is selected in it.
    if (height === 0 && list.index >= 0)
      title.push(span(isFocused ? ' › ' : '  ', 'accent'), ...list.row(list.index, width - 20));
    return { ...slot, title, isFocused, rows: list.count > 0 ? rows : note(list.whyEmpty, width) };
  }

  private resultPane(slot: Slot): Pane {
    const { document } = this.result;
    const isFocused = this.focus === 'result';
    const room = inside(slot);
    const rows = document.draw(room, isFocused);
    const line = this.task && this.selection.entry ? lineOf(this.session.run, this.selection.entry) : null;
    const facts = [line === null ? '' : `line ${line}`, room.height > 0 ? document.position(room) : ''].filter(Boolean);
    return {
      ...slot,
      title: [
        span(TITLES.result, isFocused ? 'accent' : 'strong'),
        span(facts.map((fact) => ` · ${fact}`).join(''), 'dim'),
      ],
      rows,
      isFocused,
    };
  }
}
