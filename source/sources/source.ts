import type { Loading } from '../formats/format.ts';

/** A kind of place that a word on the command line can name. It hands what it finds there to `loading`. */
export interface Source {
  recognises(name: string): boolean;
  read(name: string, loading: Loading): Promise<void>;
}
