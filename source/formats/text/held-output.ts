import { Flag, type Attachment } from '../../store/entries.ts';
import { isFailure } from '../../store/outcome.ts';
import type { Location, Task } from '../../store/task.ts';
import { untangleDiffs } from './tangled-diffs.ts';
import type { TextSource } from './text-source.ts';

/** Each worker has at most one diff on its way, and few runs have more workers than this. */
const MOST_TANGLED_ITEMS = 50;

type Kind = Attachment['kind'];
const KINDS = ['diff', 'error', 'output'] as const;

/** What a line stands for in its task. A closing line sums up a loop. */
export type LineRole = 'result' | 'item' | 'closing';

/** Ansible prints diffs and errors ahead of their result, and names no host. This holds them until it comes. */
export class HeldOutput {
  /** By kind, so that a result need not look at what it cannot take. */
  private readonly held: Record<Kind, Attachment[]> = { diff: [], error: [], output: [] };
  private heldCount = 0;
  /** The task's latest changed items, once it has printed a diff. */
  private items: Location[] = [];

  constructor(private readonly source: TextSource) {}

  hold(attachment: Attachment): void {
    this.held[attachment.kind].push(attachment);
    this.heldCount++;
  }

  giveTo(location: Location, role: LineRole): void {
    if (this.isEmpty) return;
    const { task, entry } = location;
    const status = task.run.entries.status(entry);
    const isChange = status === 'changed' && role !== 'closing';
    const takes = {
      // Another host's item can come between an item's diff and its line.
      diff: isChange || (role === 'result' && status !== 'skipped'),
      output: isChange,
      error: isFailure(status),
    };
    const own = this.take(KINDS.filter((kind) => takes[kind]));
    if (own.length > 0) task.attach(entry, own);
    this.take(['output']);
    if (isChange && role === 'item')
      this.noteItem(
        location,
        own.some(({ kind }) => kind === 'diff'),
      );
  }

  /** What no result came for stays with its task. */
  endTask(task: Task): void {
    if (this.isEmpty) return;
    for (const { kind, handle } of this.take(KINDS)) if (kind !== 'output') task.addOtherOutput(handle);
    this.items = [];
  }

  private get isEmpty(): boolean {
    return this.heldCount === 0 && this.items.length === 0;
  }

  /** Gives them in the order of the log, which is that of their handles. */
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
