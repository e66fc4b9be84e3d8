import { Flag, type Attachment } from '../../store/entries.ts';
import { isFailure } from '../../store/outcome.ts';
import type { Location, Task } from '../../store/task.ts';
import { untangleDiffs } from './tangled-diffs.ts';
import type { TextSource } from './text-source.ts';

/** How many items are checked for swapped diffs. Each worker has at most one diff pending, and few runs have more. */
const MOST_TANGLED_ITEMS = 50;

type Kind = Attachment['kind'];
const KINDS = ['diff', 'error', 'output'] as const;

/** Whether a line is a plain result, a loop's item, or the closing line that sums up a loop. */
export type ResultLineKind = 'result' | 'item' | 'closing';

/** Holds diffs, errors and other output until their result comes. Ansible prints them first, and names no host. */
export class HeldOutput {
  /** The held output by kind, so that a result need not search through kinds that it cannot take. */
  private readonly held: Record<Kind, Attachment[]> = { diff: [], error: [], output: [] };
  private heldCount = 0;
  /** The task's latest changed items, from its first diff on. */
  private items: Location[] = [];

  constructor(private readonly source: TextSource) {}

  hold(attachment: Attachment): void {
    this.held[attachment.kind].push(attachment);
    this.heldCount++;
  }

  giveTo(location: Location, lineKind: ResultLineKind): void {
    if (this.isEmpty) return;
    const { task, entry } = location;
    const status = task.run.entries.status(entry);
    const isChange = status === 'changed' && lineKind !== 'closing';
    const takes = {
      // Another host's item can come between an item's diff and its line.
      diff: isChange || (lineKind === 'result' && status !== 'skipped'),
      output: isChange,
      error: isFailure(status),
    };
    const own = this.take(KINDS.filter((kind) => takes[kind]));
    if (own.length > 0) task.attach(entry, own);
    this.take(['output']);
    if (isChange && lineKind === 'item')
      this.noteItem(
        location,
        own.some(({ kind }) => kind === 'diff'),
      );
  }

  /** Gives the task any diffs and errors that no result has taken. */
  endTask(task: Task): void {
    if (this.isEmpty) return;
    for (const { kind, handle } of this.take(KINDS)) if (kind !== 'output') task.addOtherOutput(handle);
    this.items = [];
  }

  private get isEmpty(): boolean {
    return this.heldCount === 0 && this.items.length === 0;
  }

  /** Removes and returns the held output of these kinds. Sorting by handle puts it in the order of the log. */
  private take(kinds: readonly Kind[]): Attachment[] {
    const taken = kinds.flatMap((kind) => this.held[kind].splice(0));
    this.heldCount -= taken.length;
    return taken.sort((a, b) => a.handle - b.handle);
  }

  private noteItem(location: Location, hasDiff: boolean): void {
    if (!hasDiff && this.items.length === 0) return;
    if (this.items.push(location) > MOST_TANGLED_ITEMS) this.items.shift();
    if (hasDiff) return;
    for (const { location: item, diffs, isSure } of untangleDiffs(this.items, (handle) => this.source.textOf(handle))) {
      item.task.replaceAttached(item.entry, 'diff', diffs);
      item.task.setFlag(item.entry, Flag.unsureDiff, !isSure);
    }
  }
}
