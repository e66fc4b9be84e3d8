import assert from 'node:assert/strict';
import { test } from 'node:test';
import { mount } from '../../source/ui/mount.tsx';

test("an error in rendering is handed over to be reported, and is not drawn on the explorer's screen", async (t) => {
  // React's development build also prints the error.
  t.mock.method(console, 'error', () => {});
  const fault = new Error('a planted fault');
  const shown = {
    size: { width: 80, height: 24 },
    get input() {
      throw fault;
    },
  };
  const explorer = { shown, subscribe: () => () => {}, dispatch() {} };
  const frames = [];
  const reported = await new Promise((crashed) => {
    mount(explorer, { isAscii: false, hasColour: false }, { draw: (frame) => frames.push(frame), crashed });
  });
  assert.equal(reported, fault);
  assert.equal(frames.join('').trim(), '');
});
