// Whatever goes wrong in playbill, a playbook that is piped into it runs to its end.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { test } from 'node:test';
import { BUNDLE, PLAYBILL, quote } from '../../scripts/pty.ts';
import { fixture, folderWith, saved } from '../support/read.ts';
import { DEMO, folderWithPipes, inTerminal, NEEDS_PTY, sh } from '../support/shell.ts';

/** Far more than a pipe holds, so that a writer cannot finish unless it is read. */
const LINES = 300_000;
const WRITER = `{ cat ${DEMO} && seq ${LINES}; echo $? >writer; }`;
const WRITTEN = fixture('demo.log') + Array.from({ length: LINES }, (_, index) => `${index + 1}\n`).join('');

const withFault = (code) => `${quote(process.execPath)} --import ${quote(saved('fault.mjs', code))} ${quote(BUNDLE)}`;
const CRASH_MIDWAY = `
  const { emit } = process.stdin;
  let chunks = 0;
  process.stdin.emit = function (name, ...rest) {
    if (name === 'data' && ++chunks === 9) setImmediate(() => { throw new Error('a planted fault'); });
    return emit.call(this, name, ...rest);
  };`;

function piped(command, writer = WRITER) {
  const folder = folderWith({});
  const result = sh(`${writer} | { ${command}; }`, folder);
  assert.equal(readFileSync(join(folder, 'writer'), 'utf8'), '0\n', 'the writer was killed');
  return result;
}

for (const [what, command, reason, status] of [
  ['a missing TMPDIR', `TMPDIR=missing ${PLAYBILL}`, /temporary copy in missing \(TMPDIR\): no such file/, 2],
  ['a TMPDIR that fills up', `ulimit -f 600; ${PLAYBILL} --json`, /temporary copy .*: file too large/, 2],
  ['a missing file beside the pipe', `${PLAYBILL} missing.log -`, /missing.log: no such file/, 2],
  ["a flag's wrong value", `${PLAYBILL} --project missing`, /--project takes a folder/, 2],
  ['a mistyped flag', `${PLAYBILL} --sumary`, /unknown flag --sumary/, 2],
  ['a mistyped flag with a value', `${PLAYBILL} --hots web1 --json`, /unknown flag --hots/, 2],
  ['a mistyped flag with a folder', `${PLAYBILL} --projet .`, /unknown flag --projet/, 2],
  ["one of Ansible's flags, with a file", `echo web1 >hosts; ${PLAYBILL} -e hosts`, /unknown flag -e/, 2],
  ['a crash', withFault(CRASH_MIDWAY), /internal error.*a planted fault/, 70],
]) {
  test(`after ${what} the whole pipe is passed through, between two copies of the reason`, () => {
    const { stderr, status: actual } = piped(command);
    const start = stderr.indexOf(WRITTEN);
    assert.ok(start > 0, 'the output is not there whole');
    assert.match(stderr.slice(0, start), reason);
    assert.match(stderr.slice(start + WRITTEN.length), reason);
    assert.equal(actual, status);
  });
}

test('the pipe is read to its end when its output cannot be shown, or is not text', () => {
  assert.equal(piped(`TMPDIR=missing ${PLAYBILL} 2>/dev/full`).status, 2);
  const { stderr } = piped(`TMPDIR=missing ${PLAYBILL}`, `{ seq ${LINES} | gzip; echo $? >writer; }`);
  assert.match(stderr, /^playbill: cannot keep a temporary copy[^\n]*\n$/);
});

test('what is passed through cannot control the terminal', () => {
  const { stderr } = sh(`printf 'one\\033]0;title\\007two\\n' | TMPDIR=missing ${PLAYBILL}`);
  assert.match(stderr, /one.*two/);
  assert.ok(!stderr.includes('\x1b'));
});

test('a refusal that comes after the end of the pipe is one line', () => {
  const { stderr, status } = piped(`${PLAYBILL} --run 9`);
  assert.match(stderr, /^playbill: [^\n]*run[^\n]*\n$/);
  assert.equal(status, 2);
});

test('a pipe that was not asked for, or is binary, is not waited for', () => {
  assert.match(sh(`yes | ${PLAYBILL} --status wrong ${DEMO}`).stderr, /^playbill: --status takes[^\n]*\n$/);
  for (const words of [`--sumary ${DEMO}`, 'missing.log --sumary', '--hots=web1 missing.log'])
    assert.match(sh(`yes | ${PLAYBILL} ${words}`).stderr, /^playbill: unknown flag[^\n]*\n$/);
  assert.match(sh(`yes | tr 'y\\n' '\\1\\0' | ${PLAYBILL}`).stderr, /^playbill: standard input: is binary[^\n]*\n$/);
});

test('a TMPDIR that fills up under the explorer gives the terminal to the playbook', NEEDS_PTY, async (t) => {
  const { folder, pathOf } = folderWithPipes('gate');
  const writer = `{ head -n 230 ${DEMO}; cat gate; seq 40000 && echo 'the writer finished'; }`;
  const pty = await inTerminal(t, `${writer} | (ulimit -f 200; ${PLAYBILL}); echo "status $?"; read never`, {
    cwd: folder,
  });
  await pty.waitFor('RUNNING');
  await writeFile(pathOf('gate'), '');
  await pty.waitFor(/status \d/);
  assert.match(pty.screen, /40000\nthe writer finished\nplaybill: .*temporary copy[^]*status 2/);
  assert.equal(pty.terminal.buffer.active.type, 'normal');
});

test('a playbook that ignores the hang-up outlives its terminal', NEEDS_PTY, async (t) => {
  const { folder, pathOf } = folderWithPipes('gate', 'writer');
  const writer = `{ trap '' HUP PIPE; head -n 230 ${DEMO}; cat gate; seq ${LINES}; echo $? >writer; }`;
  const pty = await inTerminal(t, `${writer} | ${PLAYBILL}`, { cwd: folder });
  await pty.waitFor('RUNNING');
  await pty.close();
  await writeFile(pathOf('gate'), '');
  assert.equal(await readFile(pathOf('writer'), 'utf8'), '0\n');
});
