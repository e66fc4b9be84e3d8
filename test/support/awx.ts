// A stand-in for AWX. It serves events that ansible-runner recorded, by the rules in AWX's source.
import { runnerEvents } from './events.ts';

const EVENT_LISTS = { job: 'job_events', ad_hoc_command: 'events', project_update: 'events' };

/** A job that is over, with the events of a recording. */
export function awxJob(id, more = {}, recording = 'kinds.runner.log') {
  const events = runnerEvents(recording).map(({ runner_ident: _ident, ...event }) => event);
  const job = { id, type: 'job', name: 'Deploy', status: 'failed', playbook: 'kinds.yml' };
  return { ...job, event_processing_finished: true, extra_vars: '{"token": "in-extra-vars"}', events, ...more };
}

/** Answers for `things`, which a test may change meanwhile. A workflow has `children`, and a template has `jobs`. */
export function awx(
  things,
  { root = '/api/v2/', index = { current_version: root }, login = null, fails = () => false } = {},
) {
  const shown = ({ events: _events, children: _children, jobs: _jobs, ...thing }) => thing;
  return (url, response, request) => {
    const reply = (value) => response.end(typeof value === 'string' ? value : JSON.stringify(value));
    if (fails(url)) return response.writeHead(500).end();
    if (url.pathname.endsWith('/api/') && index) return reply(index);
    if (!url.pathname.startsWith(root) || !url.pathname.endsWith('/')) return response.writeHead(404).end();
    if (login && request.headers.authorization !== login) return response.writeHead(401).end();

    const [collection, id, list] = url.pathname.slice(root.length).split('/');
    const withId = things.filter((thing) => String(thing.id) === (id || url.searchParams.get('id')));
    if (collection === 'unified_jobs') return reply(pageOf(withId.map(shown), url));
    const thing = withId.find(({ type }) => `${type}s` === collection);
    if (thing && !list) return reply(shown(thing));
    if (thing && list === 'stdout') return reply(wholeText(thing.events));
    if (thing && list === EVENT_LISTS[thing.type]) return reply(pageOf(eventsOf(thing, url), url));
    if (thing?.jobs && list.endsWith('jobs')) return reply(pageOf(thing.jobs.map(shown), url));
    if (!thing?.children || list !== 'workflow_nodes') return response.writeHead(404).end();
    const nodeOf = (job, at) => ({
      id: at + 1,
      job: job?.id ?? null,
      summary_fields: job ? { job: summaryOf(job) } : {},
    });
    return reply(pageOf(thing.children.map(nodeOf), url));
  };
}

const summaryOf = ({ id, name, status, type }) => ({ id, name, status, type });

const wholeText = (events) =>
  events
    .filter(({ start_line: start, end_line: end }) => end > start)
    .map(({ stdout }) => `${stdout.replaceAll('\r\n', '\n')}\n`)
    .join('');

function eventsOf(job, { searchParams }) {
  const isWhole = searchParams.has('no_truncate') && job.type !== 'project_update';
  const cut = ({ event, stdout }) =>
    isWhole || stdout.length <= 1024 || event.startsWith('playbook_on') ? stdout : `${stdout.slice(0, 1023)}…`;
  return job.events
    .filter(({ counter }) => counter > Number(searchParams.get('counter__gt') ?? -1))
    .map((event) => ({ ...event, stdout: cut(event), [job.type]: job.id, host: 3 }))
    .toReversed()
    .sort((a, b) => a.start_line - b.start_line);
}

function pageOf(rows, url) {
  const query = new URLSearchParams(url.search);
  const [, minus, field] = /^(-?)(.*)/.exec(query.get('order_by') ?? '');
  const sorted = field ? rows.toSorted((a, b) => (a[field] - b[field]) * (minus ? -1 : 1)) : rows;
  // The real limit is 200. A lower one gives a small recording several pages.
  const size = Math.min(50, Number(query.get('page_size') ?? 25));
  const page = Number(query.get('page') ?? 1);
  query.set('page', String(page + 1));
  const next = page * size < rows.length ? `${url.pathname}?${query}` : null;
  return { count: rows.length, next, previous: null, results: sorted.slice((page - 1) * size, page * size) };
}
