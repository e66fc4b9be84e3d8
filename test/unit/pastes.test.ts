// Ansible's output as people put it in a bug report or a chat.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { KINDS } from '../support/kinds.ts';
import { failure, log, resultLines, recorded, resultsOf, row, runOf, runsOf, statuses } from '../support/read.ts';

const FAILURE = failure('db1', { msg: 'run `make` first' });
const causes = (run) => resultsOf(run).map(({ host, status, cause }) => `${host} ${status}: ${cause}`);

const IN_BACKTICKS = {
  'on a line of its own': `It stops here:\n\n\`${FAILURE}\`\nAny ideas?\n`,
  'in a sentence': `I get \`${FAILURE}\` every time.\n`,
  'in a quotation': `> \`${FAILURE}\`.\n`,
  doubled: `\`\`${FAILURE}\`\`\n`,
  'over two lines': `\`TASK [Build] *****\n${FAILURE}\`\n`,
  'around each line': `\`TASK [Build] *****\`\n\`${FAILURE}\`\n`,
  'around indented JSON': '`fatal: [db1]: FAILED! => {\n    "msg": "run `make` first"\n}`\nThanks\n',
  'around YAML': '`fatal: [db1]: FAILED! => changed=false\n  msg: run `make` first`\n',
};

for (const [name, text] of Object.entries(IN_BACKTICKS)) {
  test(`a failure in backticks is read: ${name}`, async () => {
    assert.deepEqual(causes(await runOf(text)), ['db1 failed: run `make` first']);
  });
}

test('an error in backticks ends where they do', async () => {
  const error = "ERROR! the role 'web' was not found";
  for (const text of [`\`${error}\`\nWhy?\n`, `It says \`${error}\` to me.\nWhy?\n`])
    assert.equal((await runOf(text)).error.text, "the role 'web' was not found");
});

test('a sentence that mentions a result or a task is not one', async () => {
  const passed = log([['Ping', 'ok: [a]']], row('a', { ok: 1 }));
  const prose = 'You see `failed: [host]` under `TASK [x]`, or else it stops at TASK [y]\n';
  assert.deepEqual((await runsOf(prose + passed + prose)).map(resultLines), [['Ping: a ok']]);
});

test('a paste may start at FAILED! or UNREACHABLE!', async () => {
  const pastes = {
    'UNREACHABLE! => {"msg": "no route", "unreachable": true}': 'null unreachable: no route',
    'FAILED! => {\n    "msg": "no disk"\n}': 'null failed: no disk',
    'FAILED! => changed=false\n  msg: no disk': 'null failed: no disk',
    '> FAILED! => {"msg": "no disk"}': 'null failed: no disk',
    'I get `FAILED! => {"msg": "no disk"}`': 'null failed: no disk',
    '[db1]: FAILED! => {"msg": "no disk"}': 'db1 failed: no disk',
    'fatal: [db1]:\nFAILED! => {"msg": "no disk"}': 'db1 failed: no disk',
  };
  for (const [text, expected] of Object.entries(pastes)) {
    const run = await runOf(text);
    assert.deepEqual([run.status, causes(run)], ['failed', [expected]], text);
  }
});

test('banners with no stars are read behind a prefix', async () => {
  const starless = recorded('kinds.log').replace(/ \*{3,}(?: brackets)?/g, '');
  const expected = KINDS.map((line) => line.replace(' *** brackets', ''));
  for (const prefix of ['[ INFO  ] ', '2026-03-02 09:00:00,123+0000 INFO otopi.engine output:109 ', 'deploy: '])
    assert.deepEqual(resultLines(await runOf(starless.replace(/^/gm, prefix))), expected, prefix);
});

test("a body survives a web page's clocks and line numbers between its lines", async () => {
  const margins = [() => '4:20:07 PM', (index) => String(index), (index) => `${index}\n16:20:07`];
  for (const name of ['kinds.yaml.log', 'kinds.result-yaml.log', 'kinds.vvvv.log']) {
    const failures = (run) => resultsOf(run).flatMap(({ status, data }) => (status === 'failed' ? [data] : []));
    const clean = await runOf(recorded(name));
    for (const margin of margins) {
      const lines = recorded(name).split('\n');
      const run = await runOf(lines.map((line, index) => `${margin(index)}\n${line}`).join('\n'));
      assert.deepEqual(failures(run), failures(clean), name);
    }
  }
});

const QUOTED = {
  'a JSON log line': (run) => `${JSON.stringify({ level: 'error', msg: run })}\n`,
  'one behind a prefix': (run) => `2026-03-02T09:00:00Z stderr F ${JSON.stringify({ out: { text: run } })}\n`,
  'an indented document': (run) => JSON.stringify({ range: { start: 0 }, content: run }, null, 2),
  'a bare string': (run) => JSON.stringify(run),
  'a piece of a document': (run) => `    "stdout": ${JSON.stringify(run)},\n`,
  "a Go logger's field": (run) => `level=error msg=${JSON.stringify(run).replaceAll('\\u001b', '\\x1b')}\n`,
};

for (const [name, quote] of Object.entries(QUOTED)) {
  test(`a whole run is read out of ${name}`, async () => {
    for (const text of [recorded('kinds.log'), recorded('kinds.colour.log').replaceAll('\n', '\r\n')]) {
      const runs = await runsOf(quote(text));
      assert.deepEqual(runs.map(resultLines), [KINDS]);
      assert.equal(resultsOf(runs[0])[0].line, null);
    }
  });
}

test("a run in a string is only a task's output inside another run, and is never passed when it is cut", async () => {
  const quoted = JSON.stringify({ msg: recorded('kinds.log') });
  assert.deepEqual(await statuses(log([['Call', quoted, `out=${quoted}`, 'ok: [a]']], row('a', { ok: 1 }))), ['ok']);
  const cut = JSON.stringify({ msg: recorded('strategies.log') }).slice(0, 600);
  assert.deepEqual(await statuses(cut), ['incomplete']);
});

test("a terminal's Copy as HTML reads as the text that it shows", async () => {
  const coloured = recorded('kinds.colour.log');
  const expected = await runOf(coloured);
  const escaped = coloured.replace(/&/g, '&amp;').replace(/</g, '&lt;').replace(/>/g, '&gt;').replace(/"/g, '&quot;');
  for (const [before, open, close] of [
    ['', '<font color="#CC0000">', '</font>'],
    ['<pre>', '<span style="color:#C01C28"><b>', '</b></span>'],
  ]) {
    const run = await runOf(before + escaped.replaceAll('\x1b[0m', close).replace(/\x1b\[[\d;]+m/g, open));
    assert.deepEqual(
      [resultLines(run), run.recap, causes(run)],
      [resultLines(expected), expected.recap, causes(expected)],
    );
  }
});
