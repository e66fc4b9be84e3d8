// AWX and ansible-navigator keep ansible-runner's events, so their files are made here from a recording of those.
import { recorded } from './read.ts';

export const runnerEvents = () =>
  recorded('kinds.runner.log')
    .split('\n')
    .filter((line) => line.startsWith('{'))
    .map((line) => JSON.parse(line));

export function awxPages(size = 40) {
  const events = runnerEvents().map(({ runner_ident: _ident, ...event }) => ({ ...event, type: 'job_event', job: 12 }));
  return Array.from({ length: Math.ceil(events.length / size) }, (_, page) => ({
    count: events.length,
    next: null,
    previous: null,
    results: events.slice(page * size, (page + 1) * size).toReversed(),
  }));
}

export function navigatorArtifact(version) {
  const events = runnerEvents();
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
