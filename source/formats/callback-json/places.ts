import { lastAtMost } from '../../util/bisect.ts';
import { scanJson } from '../../util/json-scan.ts';
import type { Json } from '../../util/json-value.ts';

/** Where an object stands in the log. `column` matters in a document that is all on one line. */
export interface JsonPlace {
  line: number;
  lastLine: number;
  column: number;
}

export type PlaceOf = (value: Json | undefined) => JsonPlace | undefined;

/** The deepest level whose position is kept. That is a loop's item in Zuul's list of documents. */
const DEEPEST = 8;

/** Finds the objects of a parsed document in its text, which starts on `firstLine`. */
export function placesIn(text: string, document: Json, firstLine: number): PlaceOf {
  const starts = [0];
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) starts.push(at + 1);
  const offsets = new Map<Json | undefined, [start: number, end: number]>();
  scanJson(text, document, {
    onContainer: ({ container, depth, start, end }) => depth <= DEEPEST && offsets.set(container, [start, end]),
  });
  const indexOfLine = (offset: number) => lastAtMost(starts, offset, (start) => start);
  return (value) => {
    const [start, end] = offsets.get(value) ?? [];
    if (start === undefined || end === undefined) return undefined;
    const index = indexOfLine(start);
    return { line: firstLine + index, lastLine: firstLine + indexOfLine(end), column: start - (starts[index] ?? 0) };
  };
}
