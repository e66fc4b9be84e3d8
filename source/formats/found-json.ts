import { parseJsonInSlices } from '../util/json-slices.ts';
import { messageOf, UserError } from '../util/limits.ts';
import type { RunSource } from '../store/source.ts';
import type { Store } from '../store/store.ts';
import { parseJson } from '../util/json.ts';
import type { JsonReader, RunPosition } from './format.ts';
import type { FoundJson } from './text/stream.ts';

const FAILURE = /_on_(?:failed|unreachable)"|"(?:failed|unreachable)": ?true/;

/** Offers the JSON that turns up in a text input to the readers of the JSON formats. */
export class JsonReaders {
  constructor(
    private readonly store: Store,
    private readonly readers: JsonReader[],
  ) {}

  offer({ line, isOneLine, text }: FoundJson, source: RunSource): RunPosition | boolean {
    const json = text();
    const readers = this.readers.filter(({ signature }) => signature.test(json));
    if (readers.length === 0) return false;
    let value;
    try {
      value = parseJson(json);
    } catch (error) {
      this.noteUnreadable(
        source,
        line,
        isOneLine,
        error instanceof UserError ? `cannot be read: ${messageOf(error)}` : 'is cut off or not valid',
      );
      if (FAILURE.test(json)) this.store.runs.at(-1)?.addUnread({ line, look: 'failure' });
      return true;
    }
    const found = { value, source, line, isOneLine, text: json, reload: () => parseJsonInSlices(text()) };
    for (const reader of readers) {
      const place = reader.accept(found);
      if (place) return place;
    }
    return false;
  }

  conclude(): void {
    for (const reader of this.readers) reader.conclude?.();
  }

  /**
   * Records JSON that cannot be parsed. A broken line in a stream of events affects only part of the current run. A
   * broken document is a whole run, so an unreadable run is added in its place.
   */
  private noteUnreadable(source: RunSource, line: number, isOneLine: boolean, problem: string): void {
    let run = this.store.runs.at(-1);
    if (!run || !isOneLine || run.source.log !== source.log || run.recap) {
      run = this.store.addRun(source, line);
      run.update({ isUnreadable: true });
    }
    run.addCaveat(`The JSON at line ${line} ${problem}.`, 'More lines of JSON cannot be read either.');
  }
}
