import type { Run } from '../../store/run.ts';
import { Store } from '../../store/store.ts';
import { readText } from './reader.ts';

/** Reads the text that a structured format carries beside its data, for what only the text has. */
export function readPrinted(text: string): readonly Run[] {
  const store = new Store();
  readText('', text, store);
  return store.runs;
}
