import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Entry } from '../store/entries.ts';
import type { Run } from '../store/run.ts';
import type { RawLog } from '../store/source.ts';
import type { Location, Task } from '../store/task.ts';
import { stringifyJson } from '../util/json.ts';
import { escapeRegExp, smartCase } from '../util/words.ts';
import { bodyOf } from './bodies.ts';
import type { Filter } from './filter.ts';
import { LineMatcher, MOST_BLOCKS_AT_ONCE, MOST_SHARED_BYTES, type LineMatch } from './line-matcher.ts';
import { Scope } from './scope.ts';

interface Placed {
  /** The task that a line is in, or null. `entry` is 0 for a line outside any result. */
  task: Task | null;
  entry: Entry;
}

export interface Hit extends Omit<LineMatch, 'line'>, Placed {
  line: number | null;
}

export const MOST_HITS = 10_000;
const BODY_BLOCK_CHARACTERS = 200_000;

/** A pattern for a text's `\uXXXX` escapes in JSON. */
const escapesOf = (text: string) =>
  text.replace(/[^]/g, (unit) => `\\\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** The pattern for a search of all output. Throws a SyntaxError if `isRegex` is set and the query is not valid. */
export function outputPattern(query: string, isRegex: boolean): RegExp {
  const caseFlag = smartCase(isRegex ? query : escapeRegExp(query));
  // The user types text as it is displayed, but in the log it may be escaped as JSON.
  const literal = escapeRegExp(query)
    .replaceAll('\\\\', '\\\\{1,2}')
    .replaceAll('"', '\\\\?"')
    .replace(/[^\0-\x7f]/g, (char) => {
      // The `i` flag cannot tell that `\u00c9` is the capital of `\u00e9`, so both escapes are listed.
      const forms = new Set(caseFlag ? [char, char.toUpperCase()] : [char]);
      return `(?:${[char, ...Array.from(forms, escapesOf)].join('|')})`;
    });
  return new RegExp(isRegex ? query : literal, `gm${caseFlag}`);
}

export interface OutputSearch {
  /** The current run. `runs` is needed too, because a text log is searched whole, across all of its runs. */
  run: Run;
  runs: readonly Run[];
  filter: Filter;
  pattern: RegExp;
  signal: AbortSignal;
}

/** Yields hits in order, a batch at a time, with the share of the output searched so far. */
export async function* searchOutput(search: OutputSearch): AsyncGenerator<{ hits: Hit[]; progress: number }> {
  const matcher = new LineMatcher(search.pattern, search.signal);
  const { isText, log } = search.run.source;
  try {
    yield* isText && log ? searchLines(search, log, matcher) : searchBodies(search, matcher);
  } finally {
    matcher.close();
  }
}

async function* searchLines({ run, runs, filter }: OutputSearch, log: RawLog, matcher: LineMatcher) {
  const scopes = new Map(
    runs.filter(({ source }) => source === run.source).map((each) => [each, new Scope(each, filter)]),
  );
  const tasks = [...scopes.keys()].flatMap((each) => each.tasks());
  const isNarrowed = scopes.get(run)?.isNarrowed;
  const isWanted = ({ task, entry }: Hit) => {
    const scope = task && scopes.get(task.run);
    return (
      !isNarrowed ||
      (scope && (entry ? scope.hasLocation({ task, entry }) : !scope.narrowsResults && scope.hasTask(task)))
    );
  };
  const scratch = Buffer.allocUnsafe(MOST_SHARED_BYTES);
  const ask = async (index: number) => {
    const { firstLine, bytes } = log.block(index, scratch);
    // A block with one huge line takes a while to read, and as long again to hand over.
    if (bytes.length > MOST_SHARED_BYTES) await nextTurn();
    return { firstLine, answer: matcher.match(bytes) };
  };
  // The worker always has the next blocks waiting, so it never idles while this thread reads or draws.
  const asked = [];
  for (let index = 0, next = 0; index < log.blockCount; index++) {
    while (asked.length < MOST_BLOCKS_AT_ONCE && next < log.blockCount) asked.push(await ask(next++));
    const { firstLine, answer } = asked.shift() ?? (await ask(index));
    const matches = await answer;
    const hits = new Map(
      matches.map((match) => [
        firstLine + match.line,
        { ...match, line: firstLine + match.line, task: null, entry: 0 },
      ]),
    );
    if (hits.size > 0) place(hits, firstLine, firstLine + (matches.at(-1)?.line ?? 0), tasks);
    yield { hits: [...hits.values()].filter(isWanted), progress: (index + 1) / log.blockCount };
  }
}

/** Gives each hit, by its line, the task and the result that it is in. */
function place(hits: Map<number, Placed>, from: number, to: number, tasks: Task[]): void {
  for (const task of tasks) {
    if (task.lastLine < from || (task.line ?? 0) > to) continue;
    const claim = (first: number | null, last: number, entry: Entry) => {
      for (let line = Math.max(from, first ?? Infinity); line <= Math.min(to, last); line++) {
        const hit = hits.get(line);
        if (hit && (entry || !hit.entry)) Object.assign(hit, { task, entry });
      }
    };
    const { entries } = task.run;
    claim(task.line, task.lastLine, 0);
    for (const result of task.results()) {
      for (const entry of [result, ...entries.items(result)])
        claim(entries.line(entry), entries.lastLine(entry), entry);
    }
  }
}

async function* searchBodies({ run, filter, signal }: OutputSearch, matcher: LineMatcher) {
  const scope = new Scope(run, filter);
  const tasks = scope.tasks().flatMap(({ parts }) => parts);
  for (const [index, task] of tasks.entries()) {
    const results = scope.resultsOfPart(task);
    await run.source.loadAll?.(results);
    signal.throwIfAborted();
    const queue = results.flatMap((result) => (run.entries.isLoop(result) ? run.entries.items(result) : [result]));
    while (queue.length > 0) {
      const batch: Entry[] = [];
      let text = '';
      for (let entry; text.length < BODY_BLOCK_CHARACTERS && (entry = queue.shift()); batch.push(entry)) {
        text += `${stringifyJson((await bodyOf(run, entry)).data ?? {})}\n`;
      }
      const hits = (await matcher.match(Buffer.from(text))).map((match) => {
        const entry = batch[match.line] ?? 0;
        return { ...match, line: run.entries.line(entry), task, entry };
      });
      yield { hits, progress: (index + 1) / tasks.length };
    }
  }
}

/** The task that a line is in, and the result if it is in one. */
export function locationAtLine(runs: Run[], line: number): Location | null {
  const found: Placed = { task: null, entry: 0 };
  place(
    new Map([[line, found]]),
    line,
    line,
    runs.flatMap((run) => run.tasks()),
  );
  return found.task && { task: found.task, entry: found.entry };
}
