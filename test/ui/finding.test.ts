import assert from 'node:assert/strict';
import { test } from 'node:test';
import { NO_FILTER } from '../../source/analysis/filter.ts';
import { NameSearch } from '../../source/analysis/name-search.ts';
import { openApp } from '../support/app.ts';
import { failure, inputOf, log, row, storeOf } from '../support/read.ts';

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
