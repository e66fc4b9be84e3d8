// Command lines that are refused, and output that goes to a file.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { PLAYBILL } from '../../scripts/pty.ts';
import { fixturePath, folderWith, playbill } from '../support/read.ts';
import { DEMO, inTerminal, NEEDS_PTY, sh } from '../support/shell.ts';

const LOG = fixturePath('demo.log');

for (const [words, reason] of [
  [['--follow', '--json'], /--follow needs the explorer/],
  [['--run', '0'], /--run takes a number from 1, not "0"/],
  [['--run', 'last'], /--run takes a number from 1, not "last"/],
  [['--run', '1', '--run', '2'], /--run.* once/],
  [['-i', 'web1,web2'], /--inventory takes a file or a folder.*"web1,web2"/],
]) {
  test(`${words.join(' ')} is refused in one line, with status 2`, () => {
    const { status, stdout, stderr } = playbill([...words, LOG]);
    assert.deepEqual([status, stdout], [2, '']);
    assert.match(stderr, /^playbill: .* \(see playbill --help\)\n$/);
    assert.match(stderr, reason);
  });
}

test('with no input and no recording, playbill asks for a log and does not wait', NEEDS_PTY, async (t) => {
  const options = { cwd: folderWith({}), env: { XDG_STATE_HOME: folderWith({}) } };
  const pty = await inTerminal(t, `${PLAYBILL}; echo "status $?"; read never`, options);
  await pty.waitFor(/name a log, or pipe one in.*\nstatus 2/);
});

test('a report is the same in a file as in a pipe, and can be appended', () => {
  const { stdout } = sh(`echo first >report; ${PLAYBILL} --json ${DEMO} >>report && cat report`);
  assert.equal(stdout, `first\n${playbill(['--json', LOG]).stdout}`);
});

test('--help and --completion exit with 2 if their text cannot be written', () => {
  for (const flag of ['--help', '--completion bash']) {
    const { status, stderr } = sh(`${PLAYBILL} ${flag} >/dev/full`);
    assert.equal(status, 2, flag);
    assert.match(stderr, /cannot write to standard output/);
  }
});

test('with a screen but no terminal to read keys from, playbill says what to do', NEEDS_PTY, async (t) => {
  const pty = await inTerminal(t, `setsid -w ${PLAYBILL} ${DEMO} </dev/null; echo "status $?"; read never`);
  await pty.waitFor(/no terminal to read keys from.*--summary.*\nstatus 2/);
});
