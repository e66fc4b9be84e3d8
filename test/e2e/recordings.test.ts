import assert from 'node:assert/strict';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { quote } from '../../scripts/pty.ts';
import { fixturePath, folderWith, playbill, resultOf, resultsOf } from '../support/read.ts';
import { copyOfRollout, ROLLOUT } from '../support/recordings.ts';
import { sh } from '../support/shell.ts';

const reportOf = (...words) => JSON.parse(playbill(['--json', '--by-host', ...words]).stdout);
const statesOf = ({ hosts }) => hosts.map(({ host, state }) => `${host} ${state}`).join(', ');

test('the recordings of format 1 open whole', () => {
  const [adHoc, run] = reportOf(fixturePath('recordings/format-1')).runs;
  assert.deepEqual([adHoc.status, adHoc.exit_status, resultsOf(adHoc).length], ['ok', 0, 7]);
  assert.match(adHoc.caveats.join(), /plugin did not load/);

  assert.deepEqual([run.status, run.exit_status, run.retry_hosts, run.caveats], ['failed', 2, ['shop3', 'shop4'], []]);
  assert.deepEqual(run.pending_handlers, [{ handler: 'shop : Restart the shop', hosts: ['shop3', 'shop4'] }]);
  assert.equal(run.recap_check.agrees, true);
  assert.equal(run.details['The command was'], 'ansible-playbook -i production site.yml --diff');
  assert.ok(resultsOf(run).every(({ data, duration }) => data && duration > 0));
  assert.match(resultOf(run, 'shop : Choose the release', 'shop1').diff, /^-.*7/m);
  assert.equal(
    statesOf(reportOf(ROLLOUT)),
    'index1 not-reached, shop1 finished, shop2 finished, shop3 stopped, shop4 failed, shop5 not-reached, shop6 not-reached',
  );
});

test("a recording's groups work in --host, and its hosts not reached make --retry exit with 3", () => {
  assert.equal(statesOf(reportOf('--host', 'south', ROLLOUT)), 'shop5 not-reached, shop6 not-reached');
  const { status, stdout } = playbill(['--retry', ROLLOUT]);
  assert.deepEqual([status, stdout], [3, 'shop3\nshop4\n']);
});

test('a recording reads the same from an archive, uncompressed, without its list, and with unknown events', () => {
  const essence = (path) => {
    const { runs, hosts } = reportOf(path);
    return [runs.map(({ source: _source, ...run }) => run), hosts];
  };
  const folder = folderWith({});
  assert.equal(sh(`tar czf all.tgz -C ${quote(ROLLOUT)}/.. 2-rollout`, folder).status, 0);
  const withMore = copyOfRollout((events) => events.toSpliced(4, 0, { event: 'later kind', time: events[3].time }));
  for (const path of [join(folder, 'all.tgz'), withMore]) assert.deepEqual(essence(path), essence(ROLLOUT));
});

test('a recording that is cut or damaged anywhere is never ok, and says so', () => {
  const passed = (events) => events.slice(0, events.findIndex(({ event }) => event === 'batch_end') + 1);
  const cut = copyOfRollout(passed, { status: 0 });
  const damaged = copyOfRollout(passed, { status: 0 });
  rmSync(join(damaged, 'events-1.jsonl'));
  writeFileSync(join(damaged, 'events-1.jsonl.gz'), readFileSync(join(ROLLOUT, 'events-1.jsonl.gz')).subarray(0, 900));
  const closing = [
    { event: 'recap', time: 1, hosts: {}, retry: [] },
    { event: 'end', time: 1, status: 0 },
  ];
  const cases = [
    [cut, /cut short/],
    [damaged, /cut short/],
    [copyOfRollout(passed, null), /has no end/],
    [copyOfRollout((events) => [...passed(events), 'garbage', ...closing], { status: 0 }), /event \d+ cannot be read/],
    [
      copyOfRollout((events) => [...passed(events), { event: 'gap', time: 1, reason: 'KeyError' }, ...closing], {
        status: 0,
      }),
      /KeyError/,
    ],
  ];
  for (const [path, caveat] of cases) {
    const { runs, hosts } = reportOf(path);
    assert.deepEqual([runs.length, runs[0].status, runs[0].pending_handlers], [1, 'incomplete', null], String(caveat));
    assert.match(runs[0].caveats.join(' '), caveat);
    assert.ok(hosts.length === 7 && hosts.every(({ state }) => state === 'unknown'), statesOf({ hosts }));
  }
});

test("the verdict takes any of Ansible's signs, and only a failure that the playbook cleared passes", () => {
  function ending(retry, status, ...last) {
    const ends = { abort: () => last, recap: (event) => ({ ...event, retry }), end: (event) => ({ ...event, status }) };
    const path = copyOfRollout((events) => events.flatMap((event) => ends[event.event]?.(event) ?? event), { status });
    const [run] = reportOf(path).runs;
    return [run.status, run.retry_hosts, run.caveats.at(-1)];
  }
  const clearing = { event: 'task', time: 1, task: 99, action: 'meta', clears_errors: true };
  assert.equal(ending([], 2, clearing)[0], 'failed');
  assert.deepEqual(ending(['shop4'], 0), [
    'failed',
    ['shop4'],
    'Ansible exited with 0, although it had marked shop4 as failed or unreachable.',
  ]);
  assert.deepEqual(ending([], 0), [
    'failed',
    [],
    'Ansible left shop4 out of its list of hosts to retry, although it counted a failure there.',
  ]);
  assert.deepEqual(ending([], 0, clearing), [
    'ok',
    [],
    'The playbook cleared the failure of shop4, which may have missed tasks.',
  ]);
});

test('a newer or a damaged manifest is refused with its reason', () => {
  for (const [text, reason] of [
    ['{"format":"playbill-recording","version":2}', /format 2, which needs a newer playbill/],
    ['{"for', /recording.json is damaged/],
  ]) {
    const path = folderWith({});
    cpSync(ROLLOUT, path, { recursive: true });
    writeFileSync(join(path, 'recording.json'), text);
    const { status, stderr } = playbill([path]);
    assert.equal(status, 2);
    assert.match(stderr, reason);
  }
});

test('playbill run refuses wrong usage before it starts anything, and leaves later flags to the command', () => {
  const cwd = folderWith({});
  for (const [words, reason] of [
    [[], /needs a command/],
    [['--json', 'true'], /no flag --json/],
    [['--out'], /needs a value/],
  ]) {
    const { status, stderr } = playbill(['run', ...words], { cwd });
    assert.equal(status, 2);
    assert.match(stderr, reason);
  }
  const { status, stdout } = playbill(['run', '--out=kept', '--plain', 'echo', '--help', '--out'], { cwd });
  assert.deepEqual([status, stdout], [0, '--help --out\n']);
});
