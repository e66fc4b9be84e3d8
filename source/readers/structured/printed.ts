import { memoryBytes } from '../../input/bytes.ts';
import type { Run } from '../../store/run.ts';
import { Store } from '../../store/store.ts';
import { TextReader } from '../text/reader.ts';

/** Reads the text that a structured format carries beside its data, for what only the text has. */
export function readPrinted(text: string): readonly Run[] {
  const buffer = Buffer.from(text);
  const store = new Store();
  const reader = new TextReader({ name: '', bytes: memoryBytes(buffer), writtenAt: () => 0 }, store, () => false);
  reader.feed(buffer);
  reader.finish();
  return store.runs;
}
