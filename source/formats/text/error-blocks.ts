import { parsePrinted, type Printed } from '../../ingest/printed.ts';
import type { Attachment } from '../../store/entries.ts';
import type { Run } from '../../store/run.ts';
import type { Location } from '../../store/task.ts';
import { asString, type JsonObject } from '../../util/json-value.ts';
import type { TextSource } from './text-source.ts';

const MOST_KEY_CHARACTERS = 1000;

/**
 * Finds the error block that was printed above each failure. From 2.19 Ansible prints a block only once, however many
 * hosts have that error, so later hosts reuse the first host's block.
 */
export class ErrorBlocks {
  private run: Run | null = null;
  /** The blocks so far, by task name and message. Null if several differ, so that a later host's cannot be known. */
  private readonly seen = new Map<string, Attachment | null>();

  constructor(private readonly source: TextSource) {}

  above(location: Location, data: JsonObject): Printed {
    const { task, entry } = location;
    if (task.run !== this.run) this.seen.clear();
    this.run = task.run;
    const key = `${task.name}\n${asString(data.msg)?.slice(0, MOST_KEY_CHARACTERS)}`;
    const own = task.run.entries.attached(entry).filter(({ kind }) => kind === 'error');
    const earlier = this.seen.get(key);
    const attachments = own.length === 0 && earlier ? [earlier] : own;
    if (attachments !== own) task.attach(entry, attachments);

    const printed = parsePrinted(attachments.map(({ handle }) => this.source.loadNow(handle).text ?? ''));
    const block = own.at(-1);
    if (block && block !== earlier && printed.error !== undefined)
      this.seen.set(key, this.seen.has(key) ? null : block);
    return printed;
  }
}
