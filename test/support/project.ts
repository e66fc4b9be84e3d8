import { join } from 'node:path';
import { stringify } from 'yaml';
import { consult } from '../../source/consult.ts';
import { Project } from '../../source/project/project.ts';
import { UNPACED } from '../../source/util/pace.ts';
import { banner, failure, folderWith, inputOf, recap, storeOf } from './read.ts';

/** A project from its files. What is not text is written as YAML. */
export const projectWith = (files) =>
  folderWith(
    Object.fromEntries(
      Object.entries(files).map(([name, content]) => [
        name,
        typeof content === 'string' ? content : stringify(content),
      ]),
    ),
  );

export const say = (name, more = {}) => ({ name, debug: { msg: 'hello' }, ...more });

const MARKS = {
  '.': (host) => [`ok: [${host}]`, 'ok'],
  c: (host) => [`changed: [${host}]`, 'ok', 'changed'],
  '-': (host) => [`skipping: [${host}]`, 'skipped'],
  F: (host) => [failure(host, { msg: 'no space left' }), 'failed'],
  r: (host) => [failure(host, { msg: 'no space left' }), 'rescued'],
  U: (host) => [`fatal: [${host}]: UNREACHABLE! => {"msg": "no route", "unreachable": true}`, 'unreachable'],
  /** Results that the log hides. */
  o: () => [null, 'ok'],
  s: () => [null, 'skipped'],
};

/**
 * A log with a recap that adds up. Each line is `PLAY name`, `ABORT`, or a task and its results: `Copy | a:c b:F`. A
 * handler starts with `HANDLER`, and `a=TEXT` is a failure with that message, or with a slash an included file.
 */
export function logOf(lines, { hasRecap = true } = {}) {
  const counts = {};
  const resultOf = (word) => {
    const [, host, sign, mark] = /^(.+?)([:=])(.+)$/.exec(word);
    const said = mark.startsWith('/')
      ? [`included: ${mark} for ${host}`, 'ok']
      : [failure(host, { msg: mark.replaceAll('~', ' ') }), 'failed'];
    const [line, ...counters] = sign === '=' ? said : MARKS[mark](host);
    for (const counter of counters) (counts[host] ??= {})[counter] = (counts[host][counter] ?? 0) + 1;
    return line ? `${line}\n` : '';
  };
  const parts = lines.map((line) => {
    if (line === 'ABORT') return banner('NO MORE HOSTS LEFT');
    if (line.startsWith('PLAY ')) return banner(`PLAY [${line.slice(5)}]`);
    const [title, words] = line.split(' | ');
    const results = (words?.split(' ') ?? []).map(resultOf).join('');
    const text = title.startsWith('HANDLER ') ? `RUNNING HANDLER [${title.slice(8)}]` : `TASK [${title}]`;
    return words && !results ? '' : banner(text) + results;
  });
  return parts.join('') + (hasRecap ? recap(counts) : '');
}

export const withVersion = (version, lines) => `ansible-playbook [core ${version}]\n${logOf(lines)}`;

/** By mark, a result of the json callback and its counters. `i` is an include_role before 2.17, and `I` one after. */
const DATA = {
  '.': [{ changed: false }, 'ok'],
  c: [{ changed: true }, 'ok', 'changed'],
  F: [{ failed: true, msg: 'no space left' }, 'failures'],
  U: [{ unreachable: true, msg: 'no route' }, 'unreachable'],
  i: [{ action: 'include_role', changed: false, include_args: {} }],
  I: [{ action: 'include_role', changed: false, include_args: {} }, 'ok'],
};

/** The same lines as `logOf` takes, as the json callback prints them. */
export function jsonLogOf(lines) {
  const [plays, stats] = [[], {}];
  const resultOf = (word) => {
    const [host, mark] = word.split(':');
    const [data, ...counters] = DATA[mark];
    stats[host] ??= { ok: 0, changed: 0, failures: 0, unreachable: 0, skipped: 0, rescued: 0, ignored: 0 };
    for (const counter of counters) stats[host][counter]++;
    return [host, data];
  };
  for (const [id, line] of lines.entries()) {
    const [name, words] = line.split(' | ');
    if (line.startsWith('PLAY ')) plays.push({ play: { name: line.slice(5), id }, tasks: [] });
    else plays.at(-1).tasks.push({ hosts: Object.fromEntries(words.split(' ').map(resultOf)), task: { name, id } });
  }
  return JSON.stringify({ custom_stats: {}, global_custom_stats: {}, plays, stats }, null, 4);
}

/** Logs laid beside a project. A file named `hosts` is given as the inventory. */
export async function consulted(files, ...logs) {
  const root = projectWith(files);
  const project = new Project(root, 'hosts' in files ? [join(root, 'hosts')] : []);
  const store = await storeOf(...logs.map((log) => inputOf(Array.isArray(log) ? logOf(log) : log)));
  await consult(project, store.runs, UNPACED);
  return { project, store, run: store.runs.at(-1) };
}
