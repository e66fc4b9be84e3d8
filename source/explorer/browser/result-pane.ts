import { fatalErrors } from '../../diagnosis/errors.ts';
import { messageOf } from '../../util/limits.ts';
import type { Spot } from '../../store/task.ts';
import { Document } from '../document/document.ts';
import { paragraph, type Node } from '../document/node.ts';
import { whyEmpty } from '../labels.ts';
import { isSame } from '../same.ts';
import type { Session } from '../view.ts';
import { errorNodes, headingNodes, resultNodes } from './result-nodes.ts';

/** Keeps the document of the selected result, which may take time to load, and may fail to. */
export class ResultPane {
  document: Document;
  hasFailed = false;
  private shown: unknown[] | undefined;
  private wanted: string | null = null;
  private readonly settings = { wraps: true };

  constructor(private readonly session: Session) {
    this.document = new Document(session, []);
  }

  /** Has the next result that is shown open at this text. */
  find(text: string): void {
    this.wanted = text;
    this.reload();
  }

  toggleWrapping(): true {
    this.settings.wraps = !this.settings.wraps;
    this.reload();
    return true;
  }

  reload(): void {
    this.shown = undefined;
  }

  show(spot: Spot | null): void {
    const { run, scope } = this.session;
    const { entries } = run;
    const entry = spot?.entry ?? 0;
    // Only what concerns this result: a live task changes all the time, and a new document would lose the user's place.
    const state = entry
      ? [entries.outcome(entry), entries.lastLine(entry), entries.cause(entry), entries.lastItem(entry)]
      : [spot?.task.lastLine];
    const key = [
      run,
      fatalErrors(run)
        .map(({ text }) => text)
        .join(),
      spot?.task ?? scope,
      entry,
      ...state,
    ];
    if (isSame(this.shown, key)) return;
    const isSameSpot = this.shown?.[2] === key[2] && this.shown?.[3] === entry;
    this.shown = key;
    this.hasFailed = false;

    const isAtEnd = () => !spot || spot.task === scope.tasks().at(-1) || entries.isFailure(entry);
    const lead = isAtEnd() ? errorNodes(run) : [];
    const set = (nodes: Node[]) => (this.document = new Document(this.session, [...lead, ...nodes], this.settings));
    if (!spot)
      return void set(
        [...run.caveats, ...(lead.length > 0 ? [] : [whyEmpty(scope, 'There is no task to show.')])].map((text) =>
          paragraph(text, 'dim'),
        ),
      );

    if (!isSameSpot) set([...headingNodes(spot), paragraph('Loading…', 'dim')]);
    const work = resultNodes(spot).then(
      (nodes) => {
        if (this.shown !== key) return;
        set(nodes);
        if (this.wanted !== null) this.document.find(this.wanted);
        this.wanted = null;
      },
      (error: unknown) => {
        if (this.shown !== key) return;
        this.hasFailed = true;
        set([
          ...headingNodes(spot),
          paragraph(`Could not load the result: ${messageOf(error)}`, 'warning'),
          paragraph('Enter in this pane tries again.', 'dim'),
        ]);
      },
    );
    this.session.track(work);
  }
}
