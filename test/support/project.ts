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

/** Logs laid beside a project. A file named `hosts` is given as the inventory. */
export async function consulted(files, ...logs) {
  const root = projectWith(files);
  const project = new Project(root, 'hosts' in files ? [join(root, 'hosts')] : []);
  const store = await storeOf(...logs.map((log) => inputOf(Array.isArray(log) ? logOf(log) : log)));
  await consult(project, store.runs, UNPACED);
  return { project, store, run: store.runs.at(-1) };
}
