import assert from 'node:assert/strict';
import { test } from 'node:test';
import { hostMatcher, hostPattern, NO_FILTER } from '../source/analysis/filter.ts';
import { FuzzyIndex } from '../source/analysis/fuzzy.ts';
import { NameSearch } from '../source/analysis/name-search.ts';
import { openApp } from './support/app.ts';
import { failure, inputOf, log, playbill, row, storeOf } from './support/read.ts';

const NAMES = [
  'Pre-fetch the base image',
  'Install nginx',
  'Check that redis is installed',
  'Restart the broker',
  'Restart Docker',
  'Wait for the load balancer',
  'Open port 8080',
  'Open port 8081',
];

const QUERIES = {
  dokcer: 'Restart Docker',
  'wiat balncer': 'Wait for the load balancer',
  'balancer wait': 'Wait for the load balancer',
  prefetch: 'Pre-fetch the base image',
  installnginx: 'Install nginx',
  'ld balancer': 'Wait for the load balancer',
  'port 8081': 'Open port 8081',
};

for (const [query, name] of Object.entries(QUERIES)) {
  test(`"${query}" finds "${name}" and nothing else`, () => {
    assert.deepEqual(
      new FuzzyIndex(NAMES).search(query).map((match) => match.name),
      [name],
    );
  });
}

test('words that are like no name find nothing', () => {
  assert.deepEqual(new FuzzyIndex(NAMES).search('kubernetes'), []);
});

test('among equal matches failures come first and skipped tasks last, and other runs are listed by number', async (t) => {
  const first = log([['Prune cache, old', 'ok: [a]']], row('a', { ok: 1 }));
  const second = log([
    ['Prune cache', 'skipping: [a]'],
    ['Prune cache again', 'ok: [a]'],
    ['Prune cache, and then a lot of other words', failure('a', { msg: 'x' })],
  ]);
  const app = await openApp(t, inputOf(first + second));
  await app.press('/');
  await app.type('prune cache');
  assert.match(
    app.pane('Find'),
    /FAILED Prune cache, and.* ok Prune cache again Site ok Prune cache, old Site run 1 skipped Prune cache Site$/,
  );
  await app.press('Down', 'Down', 'Enter');
  assert.deepEqual([/run 1\/2/.test(app.lines[0]), app.cursors[1]], [true, 'ok Prune cache, old']);
});

test('among thousands of names, whole names are searched in batches, and a new query abandons the search', async (t) => {
  const names = [...Array.from({ length: 3000 }, (_, number) => `Open port ${number}`), 'Pre-fetch the image'];
  const text = log(names.map((name) => [name, 'ok: [a]']));
  const app = await openApp(t, inputOf(text));
  await app.press('/');
  await app.type('prefetch');
  assert.equal(app.pane('Find').replace(/^.*prefetch /, ''), 'ok Pre-fetch the image Site');

  const store = await storeOf(inputOf(text));
  const controller = new AbortController();
  const search = new NameSearch(store, store.runs[0], NO_FILTER).find('prefetch', controller.signal);
  assert.deepEqual((await search.next()).value, []);
  controller.abort();
  await assert.rejects(search.next(), { name: 'AbortError' });
});

test("host patterns take Ansible's colons and regular expressions, unless a host has that very text", () => {
  const plain = ['web1', 'web2', 'web10', 'db1', 'myweb'];
  const cases = [
    ['web1*:db1', plain, 'web1 web10 db1'],
    ['web*:!web2:&*1', plain, 'web1'],
    ['web[1:2],db', plain, 'web1 web2 db1'],
    [String.raw`~(?:web|db)\d$`, plain, 'web1 web2 db1'],
    ['!~web', plain, 'db1 myweb'],
    ['db:5432', ['db:5432', 'db:5433', 'db2'], 'db:5432'],
    ['fe80::1,!fe80::12', ['fe80::1', 'fe80::12', 'web1'], 'fe80::1'],
    ['~old', ['a~old', 'old'], 'a~old'],
  ];
  for (const [pattern, hosts, expected] of cases)
    assert.equal(hosts.filter(hostMatcher(hostPattern(pattern), hosts)).join(' '), expected, pattern);
});

test('a wrong regular expression gets a clear error, as a flag and in the picker', async (t) => {
  const text = log([['T', 'ok: [a]']]);
  const { status, stderr } = playbill(['--host', '~web('], { input: text });
  assert.deepEqual([status, /host pattern ~web\( is not valid/.test(stderr)], [2, true]);
  const app = await openApp(t, inputOf(text));
  await app.press('@');
  await app.type('~web(');
  assert.match(app.screen, /is not valid/);
});

test('in a run with no task the finder says so, and not that nothing matches', async (t) => {
  const broken = 'ERROR! the playbook: site.yml could not be found\n';
  const app = await openApp(
    t,
    inputOf(`${log([['Install', 'ok: [a]']], row('a', { ok: 1 }))}ansible-playbook site.yml\n${broken}`),
  );
  await app.press('2', '/');
  assert.match(app.screen, /This run has no tasks\. Type to search the other runs\./);
  await app.press('z', 'q');
  assert.match(app.screen, /No name matches/);
});
