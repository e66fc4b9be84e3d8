import { hostLabel } from '../../store/run.ts';
import { setTimeout as delay } from 'node:timers/promises';
import { MOST_HITS, outputPattern, searchOutput, type Hit } from '../../analysis/output-search.ts';
import { nameOf } from '../../analysis/outcome-words.ts';
import { messageOf } from '../../util/limits.ts';
import { cutStart } from '../../util/width.ts';
import { plural } from '../../util/words.ts';
import type { Size } from '../frame.ts';
import type { Action, Hint } from '../keys.ts';
import { shortHost, taskName, whyEmpty } from '../labels.ts';
import { Prompt } from '../prompt.ts';
import { fitRow, span, type Row, type Span } from '../row.ts';
import type { Session, View } from '../view.ts';
import { openRawLog } from './raw-log.ts';
import { Table } from './table.ts';

/** A search starts once typing has paused. */
const PAUSE_MILLISECONDS = 60;

/** Where is this string? The search runs beside the keyboard, and the newest one replaces the one before it. */
export class OutputFinder extends Table<Hit> {
  override prompt = new Prompt('/', () => this.search());
  protected override readonly detailShare = 0.24;
  private hits: Hit[] = [];
  private isRegex = false;
  private progress: number | null = null;
  private problem = '';
  private controller = new AbortController();

  constructor(
    session: Session,
    query: string,
    private readonly nameFinder: (query: string) => View,
  ) {
    super(session);
    this.prompt.insert(query);
  }

  override hints(): Hint[] {
    return [
      ['open', 'go there'],
      ['nextPane', 'names'],
      ['regex', this.isRegex ? 'literal' : 'regex'],
      ['back', 'cancel'],
    ];
  }

  override act(action: Action, size: Size): boolean {
    if (action === 'regex') {
      this.isRegex = !this.isRegex;
      this.search();
    } else if (action === 'nextPane') {
      this.session.closeView();
      this.session.open(this.nameFinder(this.prompt.text));
    } else return super.act(action, size);
    return true;
  }

  close(): void {
    this.controller.abort();
  }

  protected title(): string {
    const found =
      this.hits.length >= MOST_HITS ? `the first ${plural(MOST_HITS, 'line')}` : plural(this.hits.length, 'line');
    const state = this.progress === null ? found : `searching ${Math.floor(this.progress * 100)}%, ${found}`;
    return `Search all output${this.isRegex ? ' by regex' : ''}${this.prompt.text ? `: ${state}` : ''}`;
  }

  protected makeRows(): Hit[] {
    return this.hits;
  }

  protected row({ line, task, entry, before, match, after }: Hit, width: number): Row {
    const [taskWidth, hostWidth] = [Math.floor(width * 0.28), Math.min(20, Math.floor(width * 0.15))];
    const context = span(before).text;
    return [
      span(`${line ?? ''}`.padStart(String(this.session.run.source.log?.lineCount ?? '').length) + ' ', 'dim'),
      ...fitRow(task ? taskName(task, taskWidth) : [span('outside any task', 'dim')], taskWidth),
      span(' '),
      ...fitRow([span(task && entry ? shortHost(task.run, task.run.hostName(entry)) : '', 'key')], hostWidth),
      span(` ${cutStart(context, Math.floor(width / 8))}`, 'dim'),
      span(match, 'match'),
      span(after, 'dim'),
    ];
  }

  protected override details({ task, entry, before, match, after }: Hit): Span[] {
    const { store } = this.session;
    const place = task
      ? [
          store.runs.length > 1 && `run ${store.numberOf(task.run)}`,
          nameOf(task),
          entry && hostLabel(task.run.hostName(entry)),
        ]
      : ['Outside any task'];
    return [
      { text: place.filter(Boolean).join(' · '), tone: 'strong' },
      { text: before + match + after, tone: 'plain' },
    ];
  }

  protected choose(): void {
    const { session, hits, index } = this;
    const visit = (at: number) => {
      const hit = hits[at];
      // The result pane shows text as it reads, not as JSON escapes it.
      const shown = hit?.match.replace(/\\(["\\])/g, '$1').replace(/\\n.*/s, '');
      if (hit?.task && hit.entry) session.goTo({ task: hit.task, entry: hit.entry }, shown || undefined);
      else if (hit) {
        session.closeView();
        openRawLog(session, hit.line, hit.match);
      }
    };
    session.matches = { query: this.prompt.text, index, count: hits.length, visit };
    visit(index);
  }

  protected whyEmpty(): string {
    if (this.problem) return this.problem;
    if (this.progress !== null) return 'Searching… Esc cancels.';
    return this.prompt.text
      ? whyEmpty(this.session.scope, 'No line matches.')
      : 'Type what to look for. Case matters once you type a capital.';
  }

  private search(): void {
    this.controller.abort();
    const { signal } = (this.controller = new AbortController());
    [this.hits, this.index, this.problem] = [[], 0, ''];
    this.progress = this.prompt.text ? 0 : null;
    this.invalidate();
    if (!this.prompt.text) return;
    const work = this.collect(this.hits, signal).catch((error: unknown) => {
      if (!signal.aborted) this.problem = messageOf(error);
    });
    this.session.track(work.then(() => signal.aborted || (this.progress = null)));
  }

  private async collect(hits: Hit[], signal: AbortSignal): Promise<void> {
    const { run, store, scope } = this.session;
    const pattern = outputPattern(this.prompt.text, this.isRegex);
    await delay(PAUSE_MILLISECONDS, undefined, { signal });
    for await (const batch of searchOutput({ run, runs: store.runs, filter: scope.filter, pattern, signal })) {
      if (signal.aborted) return;
      hits.push(...batch.hits.slice(0, MOST_HITS - hits.length));
      if (hits.length >= MOST_HITS) return;
      this.progress = batch.progress;
      this.session.progressed();
    }
  }
}
