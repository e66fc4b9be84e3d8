import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openApp } from '../support/app.ts';
import { inputOf, log } from '../support/read.ts';

const BODY = '{"load":1.0,"443":1.0e-05,"80":"x"}';

const INPUTS = {
  'a YAML body': log([['T', 'ok: [a] =>', '    load: 1.0', "    '443': 1.0e-05", "    '80': x"]]),
  'an event': `{"event": "runner_on_ok", "counter": 1, "event_data": {"task": "T", "host": "a", "res": ${BODY}}}\n`,
};

for (const [name, input] of Object.entries(INPUTS)) {
  test(`y j keeps the floats and the order of keys of ${name}`, async (t) => {
    const app = await openApp(t, inputOf(input));
    await app.press('y', 'j');
    assert.equal(app.asked.copied[0].replace(/\s/g, ''), BODY);
  });
}
