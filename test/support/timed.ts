// Runs whose times are known, as ansible-runner's events and as a log_path file.
import { banner, failure, recap } from './read.ts';

const timeAt = (seconds) => new Date(Date.UTC(2026, 2, 2, 9) + Math.round(seconds * 1000)).toISOString();

/** Each task is `[name, { host: [start, end, status] }]`, in seconds. A `null` in the list starts another batch. */
export function timedEvents(tasks) {
  const events = [];
  let now = 0;
  const add = (event, data) =>
    events.push({
      uuid: `e${events.length}`,
      counter: events.length + 1,
      created: timeAt(now),
      event,
      event_data: data,
    });
  for (const [index, task] of [null, ...tasks].entries()) {
    if (!task) {
      add('playbook_on_play_start', { play: 'Site', name: 'Site', play_uuid: 'site' });
      continue;
    }
    const facts = { task: task[0], task_uuid: `t${index}`, play: 'Site', play_uuid: 'site' };
    add('playbook_on_task_start', facts);
    for (const [host, [start, end, status = 'ok']] of inOrder(task)) {
      now = end;
      const res = status === 'failed' ? { msg: 'no room' } : { changed: status === 'changed' };
      const times = { start: timeAt(start), end: timeAt(end), duration: end - start };
      add(`runner_on_${status === 'changed' ? 'ok' : status}`, { ...facts, host, res, ...times });
    }
  }
  return events.map((event) => `${JSON.stringify(event)}\n`).join('');
}

const inOrder = ([, hosts]) => Object.entries(hosts).sort(([, a], [, b]) => a[1] - b[1]);

export function timedLog(tasks, counts) {
  const at = (seconds, text) =>
    `${timeAt(seconds).replace('T', ' ').replace('.', ',').replace('Z', '')} p=7 u=ops n=ansible | ${text.trim()}\n`;
  let [text, now] = [at(0, banner('PLAY [Site]')), 0];
  for (const task of tasks) {
    text += at(now, banner(`TASK [${task[0]}]`));
    for (const [host, [, end, status = 'ok']] of inOrder(task))
      text += at((now = end), status === 'failed' ? failure(host, { msg: 'no room' }) : `${status}: [${host}]`);
  }
  return counts ? text + at(now, recap(counts)) : text;
}

/** Hosts that each take a second, `forks` at a time. */
export const queued = (count, forks) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, index) => [
      `n${index}`,
      [Math.floor(index / forks), Math.floor(index / forks) + 1],
    ]),
  );
