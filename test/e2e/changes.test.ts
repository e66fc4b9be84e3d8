import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import { test } from 'node:test';
import { changesQuery } from '../../source/analysis/queries.ts';
import { changedWords } from '../../source/state/document/changed-words.ts';
import { openApp } from '../support/app.ts';
import { awxPages, navigatorArtifact } from '../support/events.ts';
import {
  failure,
  fixturePath,
  inputOf,
  log,
  play,
  playbill,
  recap,
  recorded,
  resultsOf,
  row,
  runOf,
  saved,
} from '../support/read.ts';

const REVIEW = fixturePath('recorded/review.log');

const changesOfFile = (path, ...args) => JSON.parse(playbill(['--changes', '--json', ...args, path]).stdout).changes;
const changesOf = (...tasks) => changesOfFile(saved('changes.log', log(tasks)));
const report = (text, ...args) => playbill(['--changes', ...args, saved('changes.log', text)]).stdout;
const hostsOf = ({ variants }) => variants.map(({ hosts }) => hosts.join());

/** One hunk as Ansible prints it, from lines that start with a space, a plus or a minus. */
function diff(file, ...lines) {
  const count = (other) => lines.filter((line) => line[0] !== other).length;
  return [`--- before: ${file}`, `+++ after: ${file}`, `@@ -1,${count('+')} +1,${count('-')} @@`, ...lines, ''].join(
    '\n',
  );
}
const changed = (host, file, ...lines) => `${diff(file, ...lines)}\nchanged: [${host}]`;

test('one key finds the odd host of twenty, at 80x24', async (t) => {
  const app = await openApp(t, REVIEW, { width: 80, height: 24 });
  assert.match(app.pane('Overview'), /^Changes \(press D\): 6 tasks reported a change on 20 hosts/);
  await app.press('D');
  assert.match(app.cursors[0], /^▸ \S+<host>\/app\.conf Write the settings 2 variants: web13 20 hosts$/);
  assert.match(app.screen, /\n {2}▸ Install the tools +2 hosts/);
  assert.match(app.screen, /Only in this variant.*\n +-require_auth = yes/);
  assert.match(app.screen, /! -require_auth = yes/);
  assert.deepEqual(app.styled(4), ['4', '8']);
});

test('a file unfolds to variants and hosts, which copy and lead to their results', async (t) => {
  const app = await openApp(t, REVIEW, { query: changesQuery });
  await app.press('Space', 'j', 'j', 'y', 'y');
  assert.equal(app.asked.copied[0].split(',').length, 19);
  await app.press('Space', 'j', 'j', 'Enter');
  assert.match(app.pane('Result'), /^▾ Diff \/tmp\/fleet\/hosts\/web02\/app.conf @@/);
  await app.press('D');
  assert.match(app.cursors[0], /^web02 batch 1, log line \d+$/);
  await app.press('z');
  assert.match(
    app.pane('All variants'),
    /Variant 1 of 2, on 1 host: web13 .* Variant 2 of 2, on 19 hosts: web01, .* web20 /,
  );
  await app.press('Esc', 'o');
  assert.match(app.cursors[0], /Install the tools/);
});

test('the changes obey a filter, and follow a choice of run', async (t) => {
  const other = inputOf(log([['Other', changed('a', '/etc/motd', '+hello')]], row('a', { ok: 1, changed: 1 })));
  const app = await openApp(t, [other, REVIEW], {
    query: changesQuery,
    filter: { hosts: { text: 'a,web0', isExact: false } },
  });
  assert.match(app.screen, /app\.conf +Write the settings +9 hosts/);
  await app.press('R', 'Up', 'Enter');
  assert.match(app.cursors[0], /motd Other 1 host$/);
});

test('the changes keep up with a growing file', async (t) => {
  const path = saved('growing.log', play('Site', ['One', changed('a', '/etc/one', '+1')], ['Two']));
  const app = await openApp(t, path, { query: changesQuery, follows: true });
  await app.waitFor(/one .*1 host/);
  appendFileSync(path, `${changed('a', '/etc/two', '+2')}\n${recap({ a: { ok: 2, changed: 2 } })}`);
  await app.waitFor(/two .*1 host/);
});

test('text, runner, AWX, navigator and ARA give the same files, variants and diffs', () => {
  const essence = (changes) =>
    changes.map(({ task, file, variants }) => ({
      task,
      // Without -v the text does not name a new file, and apt's count of held packages is the machine's.
      file: file?.replace(/.*\//, ''),
      variants: variants.map(({ hosts, diff: text, items }) => ({
        hosts,
        items,
        diff: text?.replace(/^(?:\+\+\+|---) .*\n/gm, ''),
      })),
    }));
  const expected = essence(changesOfFile(REVIEW, '--host', 'web01,web02,web04,web13,web19,web20'));
  assert.deepEqual(
    expected.map((change) => [change.task, change.file, hostsOf(change)[0]]),
    [
      ['Install the tools', undefined, 'web01,web13'],
      ['Close the spool', 'spool', 'web01,web02,web04,web13,web19,web20'],
      ['Harden ssh', 'sshd_config', 'web01,web02,web04,web13,web19,web20'],
      ['List the peers', 'peers', 'web04'],
      ['Write the settings', 'app.conf', 'web13'],
      ['Restart the services', undefined, 'web01,web02,web04,web13,web19,web20'],
    ],
  );
  const events = 'review.runner.log.gz';
  const inputs = [
    ...['review.new.log', events, 'review.sqlite.gz'].map((name) => fixturePath(`recorded/${name}`)),
    saved('awx.json', JSON.stringify(awxPages(10_000, events)[0])),
    saved('artifact.json', JSON.stringify(navigatorArtifact('2.0.0', events))),
  ];
  for (const input of inputs) assert.deepEqual(essence(changesOfFile(input)), expected, input);
});

test("a host's own name, temporary paths and context are set aside, and nothing else", () => {
  const own = (host, context, port) =>
    changed(
      host,
      '/etc/app.conf',
      ` ${context}`,
      `+name=${host}`,
      `+from=/root/.ansible/tmp/ansible-tmp-1767.5-${host.length}${context.length}-77/source`,
      `+port=${port}`,
    );
  const [change] = changesOf(['Write', own('web1', 'a', 80), own('web22', 'bb', 80), own('web3', 'c', 81)]);
  assert.deepEqual(hostsOf(change), ['web3', 'web1,web22']);
  assert.deepEqual([change.variants[0].extra, change.variants[0].missing], [['+port=81'], ['+port=80']]);
});

test('a line that all hosts get is the same on the host that it names', () => {
  const [change] = changesOf([
    'Write',
    ...['db', 'web1', 'web2'].map((host) => changed(host, '/etc/db.conf', '+primary=db')),
  ]);
  assert.deepEqual([change.file, hostsOf(change)], ['/etc/db.conf', ['db,web1,web2']]);
});

test('the same lines in another order are another variant, which says so', () => {
  const text = log([
    [
      'Rules',
      changed('a', '/etc/rules', '+allow', '+deny'),
      changed('b', '/etc/rules', '+allow', '+deny'),
      changed('c', '/etc/rules', '+deny', '+allow'),
    ],
  ]);
  assert.match(report(text), /on 1 host: c\n.*in another order/);
});

test('content that looks like a header stays in its file', () => {
  const changes = changesOf([
    'Write',
    changed('a', '/etc/notes', '--- before: /etc/other', '+++ after: /etc/other', '+x'),
  ]);
  assert.deepEqual(
    changes.map(({ file }) => file),
    ['/etc/notes'],
  );
});

test('a copy whose lines are padded with spaces has the same files and variants', () => {
  const padded = saved('padded.log', recorded('review.log').replace(/$/gm, '  '));
  const essence = (path) => changesOfFile(path).map((change) => [change.file, ...hostsOf(change)]);
  assert.deepEqual(essence(padded), essence(REVIEW));
});

test('a loop has a row for each file', () => {
  const item = (host, name) => `${diff(`/etc/${name}`, `+${name}`)}\nchanged: [${host}] => (item=${name})`;
  const changes = changesOf(['Write', item('a', 'one'), item('b', 'two'), item('a', 'two'), 'ok: [b] => (item=one)']);
  assert.deepEqual(
    changes.map((change) => [change.file, ...hostsOf(change)]),
    [
      ['/etc/one', 'a'],
      ['/etc/two', 'a,b'],
    ],
  );
});

test('hosts with no diff, a hidden one or a skipped one are not called the same', () => {
  const hidden = "[[ Diff output has been hidden because 'no_log: true' was specified for this result ]]";
  const both = (lines) => ['a', 'b'].flatMap((host) => [...lines, `changed: [${host}]`]);
  const changes = changesOf(
    ['None', ...both([])],
    ['Hidden', ...both([diff('/etc/key', `+ ${hidden}`)])],
    ['Binary', ...both(['diff skipped: source file appears to be binary'])],
  );
  assert.deepEqual(
    changes.map(({ variants }) => variants.map(({ compared }) => compared)),
    [[false], [false], [false]],
  );
});

test('a run with no diffs lists its items, and says how to get diffs', async (t) => {
  const text = log(
    [
      ['Install', 'changed: [a] => (item=git)', 'ok: [a] => (item=vim)'],
      ['Idle', 'ok: [a]'],
    ],
    row('a', { ok: 2, changed: 1 }),
  );
  assert.match(report(text), /run Ansible with --diff[^]*Install +1 +no diff[^]*Items: git\n/);
  assert.doesNotMatch(report(text), /Idle|vim/);
  const app = await openApp(t, inputOf(text), { query: changesQuery });
  assert.match(app.screen, /run Ansible with --diff/);
});

test('diffs that two hosts printed at once are marked, and none is lost', async () => {
  const lines = [
    diff('/etc/x', '+first'),
    diff('/etc/x', '+second'),
    'changed: [a] => (item=x)',
    'changed: [b] => (item=x)',
  ];
  const [change] = changesOf(['Write', ...lines]);
  assert.deepEqual(change.unsure_hosts, ['a', 'b']);
  assert.deepEqual(change.variants.map((variant) => variant.diff.split('\n').at(-1)).toSorted(), ['+first', '+second']);
});

test("a diff that names its host's file goes to that host, whichever line comes first", async () => {
  const lines = [
    diff('/srv/a/x', '+for a'),
    diff('/srv/b/x', '+for b'),
    'changed: [b] => (item=x)',
    'changed: [a] => (item=x)',
  ];
  const results = resultsOf(await runOf(log([['Write', ...lines]])));
  assert.deepEqual(
    results.map(({ host, items }) => [host, items[0].diff.split('\n').at(-1)]),
    [
      ['b', '+for b'],
      ['a', '+for a'],
    ],
  );
  assert.deepEqual(changesOf(['Write', ...lines])[0].unsure_hosts, []);
});

test('a failed run is not shown as a clean list of changes', () => {
  const text =
    play('Site', ['Write', changed('a', '/etc/x', '+1')], ['Check', failure('a', { msg: 'down' })]) +
    recap({ a: { ok: 1, changed: 1, failed: 1 } });
  assert.match(report(text), /FAILED on 1 of 1 host\nThe run did not pass/);
});

test('Markdown has a table first, then each variant once, masked', () => {
  const { stdout } = playbill(['--changes', '--markdown', REVIEW]);
  assert.match(stdout, /\n\| Task \| File \| Hosts \| Variants \|\n\| --- \| --- \| --- \| --- \|\n/);
  assert.match(stdout, /\| `Write the settings` \| `[^`]*app.conf` \| 20 \| 2 variants; the rarest is on `web13` \|/);
  assert.ok(stdout.indexOf('| Task') < stdout.indexOf('```diff'));
  assert.equal(stdout.match(/^\+workers = 8$/gm).length, 2);
  assert.doesNotMatch(stdout, /Tr0ub4dor/);
  assert.match(playbill(['--changes', '--markdown', '--no-mask', REVIEW]).stdout, /Tr0ub4dor-new/);
});

test("a log's text stays inside its cell and its fence", () => {
  const text = report(log([['a | b \\| <img>', changed('h', '/etc/`x`', '+```', '+# not a heading')]]), '--markdown');
  assert.ok(text.includes('| `a \\| b \\\\\\| <img>` | `` /etc/`x` `` |'), text);
  assert.match(text, /\n````diff\n.*\n\+```\n\+# not a heading\n````\n/);
});

const SECRET_DIFFS = {
  'a YAML block': ['/etc/app.yml', ' password: |', '-  old-s3cret', '+  new-s3cret', ' port: 1'],
  'a YAML value with spaces': ['/etc/app.yml', '+password: correct s3cret staple'],
  'a setting with no equals sign': ['/etc/redis.conf', '+requirepass s3cret', '+auth_pass "two s3cret";'],
  'a password hash': ['/etc/nginx/users', '+bob:$apr1$s3cret12$Zc0123456789abcdefghij'],
  'a private key': [
    '/etc/ssl/site.pem',
    ' -----BEGIN PRIVATE KEY-----',
    '-MIIs3cret',
    '+MIJs3cret',
    ' -----END PRIVATE KEY-----',
  ],
  'the middle of a key': ['/etc/ssl/site.pem', `+${'Ab1s3cret/'.repeat(6)}Ab1s`, '+s3cret=='],
  'a file that is only the secret': ['/etc/app/db_password', '-old!s3cret', '+new!s3cret'],
  'a line of context': ['/etc/app.env', ' API_TOKEN=s3cret-1', '+PORT=1'],
};

for (const [name, [file, ...lines]] of Object.entries(SECRET_DIFFS)) {
  test(`a diff's secret is masked, and its marks stay: ${name}`, () => {
    const text = report(log([['Write', changed('a', file, ...lines)]]), '--markdown');
    assert.doesNotMatch(text, /s3cret/);
    const shown = /```diff\n.*\n([^]*?)\n```/.exec(text)[1].split('\n');
    assert.deepEqual(
      shown.map((line) => line[0]),
      lines.map((line) => line[0]),
    );
  });
}

test('settings about secrets are not masked', () => {
  const lines = [
    '+PasswordAuthentication no',
    '+password required pam_unix.so',
    '+ssl_certificate_key /etc/ssl/a.key',
    '+token_ttl 3600',
  ];
  assert.deepEqual(
    report(log([['Write', changed('a', '/etc/x', ...lines)]]))
      .match(/\+.*/g)
      .slice(1),
    lines,
  );
});

test('a long report says what it leaves out, keeps the commonest variant, and is whole with --all', () => {
  const many = Array.from({ length: 100 }, (_, index) => `+line ${index}`);
  const odd = Array.from({ length: 9 }, (_, index) => changed(`odd${index}`, '/etc/x', `+only ${index * 7 + 100}`));
  const text = log([['Write', ...odd, changed('a', '/etc/x', ...many), changed('b', '/etc/x', ...many)]]);
  assert.match(
    report(text),
    /and 4 more; --all shows every one\n +Variant 10 of 10, on 2 hosts[^]*\[41 more lines; --all/,
  );
  assert.doesNotMatch(report(text, '--all'), /more/);
});

test('the plain summary says how much changed, and names the flag', () => {
  assert.match(playbill([REVIEW]).stdout, /6 tasks reported a change on 20 hosts\. Use --changes to list them\./);
  assert.match(
    playbill([fixturePath('recorded/review.sqlite.gz')]).stdout,
    /6 tasks would change something on 6 hosts/,
  );
  assert.match(playbill([fixturePath('recorded/audit.log')]).stdout, /^(?![^]*--changes)[^]*add up/);
});

test('changed words are marked between a line and its replacement, and not between unrelated lines', () => {
  const lines = ['-require_auth = yes', '-timeout = 30 # s', '+timeout = 45 # s', '+brand new', ' same'];
  const marked = [...changedWords(lines)].map(([at, stretches]) => stretches.map((each) => lines[at].slice(...each)));
  assert.deepEqual(marked, [['30'], ['45']]);
});

test('flags that do not go together are refused', () => {
  for (const args of [
    ['--changes', '--csv'],
    ['--by-host', '--compare'],
    ['--changes', '--field', 'x'],
    ['--field', 'x', '--retry'],
  ]) {
    const { status, stderr } = playbill([...args, REVIEW]);
    assert.deepEqual([status, stderr.includes(args[0])], [2, true], stderr);
  }
});
