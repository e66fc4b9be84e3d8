import { oneHost } from '../../analysis/filter.ts';
import { FuzzyIndex, matchedLetters } from '../../analysis/fuzzy.ts';
import { nameOf } from '../../analysis/outcome-words.ts';
import { worstOf, type Scope } from '../../analysis/scope.ts';
import { splitRole } from '../../analysis/timings.ts';
import type { Play } from '../../store/play.ts';
import type { Task } from '../../store/task.ts';
import { printable } from '../../util/printable.ts';
import { cut, cutStart, widthOf } from '../../util/width.ts';
import type { Size } from '../frame.ts';
import type { Action, Hint } from '../keys.ts';
import { outcomeCell, whyEmpty } from '../labels.ts';
import { Prompt } from '../prompt.ts';
import { marked, span, spread, type Row } from '../row.ts';
import type { Session } from '../view.ts';
import { OutputFinder } from './output-finder.ts';
import { Table } from './table.ts';

type Target = { name: string } & ({ task: Task } | { play: Play } | { host: string });

/** The fuzzy finder over the names of the run's tasks, plays and hosts. */
export class NameFinder extends Table<Target> {
  override prompt = new Prompt('/', () => {
    this.index = 0;
    this.invalidate();
  });
  private indexed: { scope: Scope; revision: number; targets: Target[]; index: FuzzyIndex } | undefined;

  constructor(session: Session, query = '') {
    super(session);
    this.prompt.insert(query);
  }

  override hints(): Hint[] {
    return [
      ['open', 'go there'],
      ['nextPane', 'search all output'],
      ['back', 'cancel'],
    ];
  }

  override act(action: Action, size: Size): boolean {
    if (action !== 'nextPane') return super.act(action, size);
    const { session } = this;
    session.closeView();
    session.open(new OutputFinder(session, this.prompt.text, (query) => new NameFinder(session, query)));
    return true;
  }

  protected title(): string {
    return 'Find a task, play or host';
  }

  protected makeRows(): Target[] {
    const { scope, run } = this.session;
    if (this.indexed?.scope !== scope || this.indexed.revision !== run.revision) {
      const targets: Target[] = [
        ...scope.tasks().map((task) => ({ name: nameOf(task), task })),
        ...scope.plays().map((play) => ({ name: nameOf(play), play })),
        ...run.hosts.all.map((host) => ({ name: host, host })),
      ];
      this.indexed = { scope, revision: run.revision, targets, index: new FuzzyIndex(targets.map(({ name }) => name)) };
    }
    const { targets, index } = this.indexed;
    return index.search(this.prompt.text).map((at) => targets[at] as Target);
  }

  protected row(target: Target, width: number): Row {
    const { scope } = this.session;
    const whole = printable(target.name.slice(0, 1000));
    // The role may be what was matched, so it is cut rather than dropped.
    const name =
      splitRole(whole).role && widthOf(splitRole(whole).rest) < width - 12 ? cutStart(whole, width - 8) : whole;
    const letters = matchedLetters(name, this.prompt.text);
    const kind =
      'task' in target
        ? outcomeCell(worstOf(scope.counts(target.task)))
        : span(('play' in target ? 'play' : 'host').padEnd(8), 'key');
    const spare = Math.min(30, width - widthOf(name) - 11);
    const where = 'task' in target && spare > 10 ? [span(cut(span(nameOf(target.task.play)).text, spare), 'dim')] : [];
    return spread(width, [kind], () => marked([span(name)], (index) => letters.has(index)), where);
  }

  protected choose(): void {
    const { session, rows, index } = this;
    const visit = (at: number) => {
      const target = rows[at];
      const task =
        target &&
        ('task' in target ? target.task : 'play' in target ? session.scope.play(target.play).tasks[0] : undefined);
      if (task) session.goTo({ task, entry: 0 });
      else if (target && 'host' in target) session.setFilter({ hosts: oneHost(target.host) });
      else session.say('No task ran in that play.');
    };
    session.closeView();
    session.matches = { query: this.prompt.text, index, count: rows.length, visit };
    visit(index);
  }

  protected whyEmpty(): string {
    return `${whyEmpty(this.session.scope, 'No name matches.')} Tab searches all output.`;
  }
}
