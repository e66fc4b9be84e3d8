// How often the finder's first row is the task that was meant, beside fzf on the same names and queries.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { seeded, type Random } from '../random.ts';
import { NO_FILTER } from '../../source/analysis/filter.ts';
import { NameSearch } from '../../source/analysis/name-search.ts';
import { Loader } from '../../source/load.ts';
import { splitRole } from '../../source/store/task.ts';
import { groupBy } from '../../source/util/group-by.ts';
import { atOnce } from '../../source/util/incremental.ts';

/** A query to try. The answer counts as right if the first row contains all of `words`. */
interface Query {
  kind: string;
  query: string;
  words: string[];
}

const SHARED = {
  log: '../shared/corpus/reference/openshift-install.log',
  queries: '../shared/cases/finder/queries.jsonl',
};
const OTHER_LOGS = ['../shared/corpus/field/logs', '../shared/corpus/recorded/logs', 'fixtures/demo.log'];
const QUERIES_PER_KIND = 40;

const withoutVowels = (word: string) => word.charAt(0) + word.slice(1).replace(/[aeiou]/g, '');

/** Adds a typing error to a word: a letter is left out, doubled, replaced, or swapped with the next. */
function withTypo(word: string, { below, pick }: Random): string {
  const at = 1 + below(word.length - 2);
  const [head, letter, next, tail] = [word.slice(0, at), word.charAt(at), word.charAt(at + 1), word.slice(at + 2)];
  return head + pick([next, letter + letter + next, pick('qwrtsdfnm'.split('')) + next, next + letter]) + tail;
}

/** Ways to type two words of a name. */
const KINDS: Record<string, (first: string, second: string, random: Random) => string> = {
  'starts, joined': (first, second, { below }) => first.slice(0, 3 + below(3)) + second.slice(0, 3 + below(3)),
  'starts, apart': (first, second, { below }) => `${first.slice(0, 3 + below(3))} ${second.slice(0, 3 + below(3))}`,
  'no vowels': (first, second) => `${withoutVowels(first)} ${withoutVowels(second)}`,
  'no vowels, joined': (first, second) => withoutVowels(first) + withoutVowels(second),
  'letters left out': (first, second, { below }) =>
    [first, second].map((word) => word.replace(/(?!^)./g, (letter) => (below(3) ? letter : ''))).join(' '),
  'other order': (first, second) => `${second} ${first}`,
  'a typing error': (first, second, random) => `${first} ${withTypo(second, random)}`,
  'two typing errors': (first, second, random) => `${withTypo(first, random)} ${withTypo(second, random)}`,
};

function queriesFor(names: readonly string[], seed: number): Query[] {
  const random = seeded(seed);
  const wordsOf = (name: string) => [...new Set(splitRole(name.toLowerCase()).rest.match(/[a-z]{5,}/g))];
  const candidates = names.map(wordsOf).filter((words) => words.length > 1);
  return Object.entries(KINDS).flatMap(([kind, typed]) =>
    Array.from({ length: QUERIES_PER_KIND }, () => {
      const all = random.pick(candidates);
      const at = random.below(all.length - 1);
      const [first = '', second] = [all[at], random.pick(all.slice(at + 1))];
      return { kind, query: typed(first, second, random), words: [first, second] };
    }),
  );
}

/** The finder over some logs, and the names that it lists, which are what fzf is given. */
async function finderOf(log: string) {
  const loader = new Loader([log], false);
  await loader.load();
  const { runs } = loader.store;
  const searches = runs.map((run) => new NameSearch(loader.store, run, NO_FILTER));
  const names = [...new Set(searches.flatMap((search) => atOnce(search.find('')).map(({ name }) => name)))];
  return { names, firstRow: (query: string) => searches[0] && atOnce(searches[0].find(query))[0]?.name };
}

function firstRowOfFzf(names: readonly string[], query: string): string | undefined {
  const options = { input: names.join('\n'), encoding: 'utf8', env: { PATH: process.env.PATH } } as const;
  const { stdout, status, error } = spawnSync('fzf', ['--filter', query], options);
  // fzf exits with 1 if nothing matches.
  if (status !== 0 && status !== 1) throw error ?? new Error(`fzf failed on "${query}"`);
  return stdout.split('\n')[0];
}

/** Returns whether the finder has at most half as many misses as fzf. */
async function compare(title: string, log: string, queriesOf: (names: string[]) => Query[]): Promise<boolean> {
  const { names, firstRow } = await finderOf(log);
  const isRight = (row: string | undefined, { words }: Query) =>
    words.every((word) => row?.toLowerCase().includes(word));
  const answers = queriesOf(names).map((each) => ({
    kind: each.kind,
    ours: isRight(firstRow(each.query), each),
    fzf: isRight(firstRowOfFzf(names, each.query), each),
  }));
  const right = (some: typeof answers, who: 'ours' | 'fzf') => some.filter((answer) => answer[who]).length;
  const counts = (some: typeof answers) => `${right(some, 'ours')} right of ${some.length}, fzf ${right(some, 'fzf')}`;
  const share = (answers.length - right(answers, 'ours')) / (answers.length - right(answers, 'fzf'));
  console.log(`${title}, ${names.length} names: ${counts(answers)}; ${share.toFixed(2)} x its misses`);
  for (const [kind, some] of groupBy(answers, (answer) => answer.kind)) console.log(`    ${kind}: ${counts(some)}`);
  return share <= 0.5;
}

export async function finderAgainstFzf(): Promise<boolean> {
  const passes = [];
  if (existsSync(SHARED.queries)) {
    const lines = readFileSync(SHARED.queries, 'utf8').trim().split('\n');
    passes.push(await compare('queries.jsonl', SHARED.log, () => lines.map((line) => JSON.parse(line) as Query)));
  }
  const seed = Number(process.env.FINDER_SEED ?? 1);
  for (const log of OTHER_LOGS.filter((path) => existsSync(path)))
    passes.push(await compare(log.replace('../shared/', ''), log, (names) => queriesFor(names, seed)));
  return passes.every(Boolean);
}
