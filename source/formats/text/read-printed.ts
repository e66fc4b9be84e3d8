import type { Run } from '../../store/run.ts';
import { Store } from '../../store/store.ts';
import { readText } from './reader.ts';

/** Reads the console text that a structured format stores beside its data, to get the facts that only the text has. */
export function readPrinted(text: string): readonly Run[] {
  const store = new Store();
  readText('', text, store);
  return store.runs;
}
