// AWX and ansible-navigator keep ansible-runner's events, so their files are made here from a recording of those.
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { fixturePath, recorded } from './read.ts';

export const runnerEvents = (name = 'kinds.runner.log') =>
  (name.endsWith('.gz') ? gunzipSync(readFileSync(fixturePath(`recorded/${name}`))).toString() : recorded(name))
    .split('\n')
    .filter((line) => line.startsWith('{'))
    .map((line) => JSON.parse(line));

export function awxPages(size = 40, name?) {
  const events = runnerEvents(name).map(({ runner_ident: _ident, ...event }) => ({
    ...event,
    type: 'job_event',
    job: 12,
  }));
  return Array.from({ length: Math.ceil(events.length / size) }, (_, page) => ({
    count: events.length,
    next: null,
    previous: null,
    results: events.slice(page * size, (page + 1) * size).toReversed(),
  }));
}

export function navigatorArtifact(version, name?) {
  const events = runnerEvents(name);
  const plays = [];
  for (const { event, event_data: data } of events) {
    const word = /^runner_on_(ok|failed|skipped|unreachable)$/.exec(event)?.[1];
    if (event === 'playbook_on_play_start') plays.push({ ...data, tasks: [] });
    else if (word)
      plays
        .at(-1)
        .tasks.push({ ...data, __result: version < '2' ? word.toUpperCase() : word[0].toUpperCase() + word.slice(1) });
  }
  return {
    version,
    status: 'failed',
    plays,
    stdout: events.flatMap(({ stdout }) => (stdout ? stdout.split('\r\n') : [])),
  };
}
