import assert from 'node:assert/strict';
import { test } from 'node:test';
import { log, resultsOf, runOf } from '../support/read.ts';

const dataOf = async (...lines) => resultsOf(await runOf(log([['T', ...lines]])))[0].data;

test('in YAML a number is only what PyYAML writes as one', async () => {
  const texts = ['7e10', '3E5', '1.5e3', '098', '0o644', '+.5', '-.5', '1e+3', '2025-01-31'];
  const numbers = { '0': 0, '-12': -12, '1.5': 1.5, '1.0e+20': 1e20, '2.5e-07': 2.5e-7 };
  const list = [...texts, ...Object.keys(numbers), '.inf', '-.inf', '.nan'].map((text) => `    - ${text}`);
  const { msg } = await dataOf('ok: [a] =>', '    msg:', ...list);
  assert.deepEqual(msg, [...texts, ...Object.values(numbers), 'Infinity', '-Infinity', 'NaN']);
  assert.deepEqual(await dataOf('ok: [a] => changed=false', '  1e3: 09'), { changed: false, '1e3': '09' });
});

test("Python's NaN and Infinity lose neither a result nor a run", async () => {
  const body = String.raw`{"a": NaN, "b": [Infinity, -Infinity], "msg": "say \"NaN\" or Infinity\\"}`;
  const expected = { a: 'NaN', b: ['Infinity', '-Infinity'], msg: 'say "NaN" or Infinity\\' };
  assert.deepEqual(await dataOf(`fatal: [a]: FAILED! => ${body}`), expected);
  const events = [
    `{"_event": "v2_runner_on_failed", "task": {"name": "T", "id": "1"}, "hosts": {"a": ${body}}}`,
    `{"event": "runner_on_failed", "counter": 1, "event_data": {"task": "T", "host": "a", "res": ${body}}}`,
  ];
  for (const event of events) assert.deepEqual(resultsOf(await runOf(`${event}\n`))[0].data, expected);
});
