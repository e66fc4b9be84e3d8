import type { Loading } from '../formats/format.ts';

/** A kind of input that an argument can name, such as a file or an AWX job. It hands what it finds to `loading`. */
export interface Source {
  recognises(name: string): boolean;
  read(name: string, loading: Loading): Promise<void>;
}
