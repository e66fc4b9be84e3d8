import assert from 'node:assert/strict';
import { resultLines, resultOf, taskNamed } from './read.ts';

/** What fixtures/playbooks/kinds.yml does, read off the playbook. */
export const KINDS = [
  'Reach the host: alpha ok',
  'Reach the host: beta ok',
  'Reach the host: gamma unreachable',
  'Change something: alpha changed',
  'Change something: beta changed',
  'Skip one host: alpha changed',
  'Skip one host: beta skipped',
  'Loop with mixed items: alpha failed ignored (changed skipped failed)',
  'Loop with mixed items: beta failed ignored (changed skipped failed)',
  'Loop with awkward labels: alpha changed (changed changed changed)',
  'Retry until it works: alpha changed',
  'Retry until it works: beta changed',
  'Delegate: alpha changed',
  'Delegate: beta changed',
  'Keep a secret: alpha changed',
  'Keep a secret: beta changed',
  'Run in the background: alpha changed',
  'Print another run [with] *** brackets: alpha changed',
  'Warn, with a big number: alpha ok',
  'Include twice: alpha ok',
  'Include twice: alpha ok (skipped)',
  'Include twice: beta ok',
  'Include twice: beta ok (skipped)',
  'Enable a site: alpha changed',
  'Enable a site: beta changed',
  'Enable a site: alpha changed',
  'Enable a site: beta changed',
  'Fail and be rescued: alpha skipped',
  'Fail and be rescued: beta failed rescued',
  'Break the lock: beta changed',
  'Tell the team: alpha changed',
  'Tell the team: beta changed',
  'Crash a module: alpha skipped',
  'Crash a module: beta failed',
  'Say goodbye: alpha changed',
];

/** The same for strategies.yml. */
export const STRATEGIES = [
  'Restart: alpha changed',
  'Restart: beta changed',
  'Download: alpha changed',
  'Download: beta changed',
  'Unpack: alpha changed (changed changed changed)',
  'Unpack: beta changed (changed changed changed)',
  'Include: alpha ok',
  'Include: beta ok',
  'Enable a site: alpha changed',
  'Enable a site: beta changed',
  'Finish: alpha changed',
  'Finish: beta changed',
];

export function assertKinds(run) {
  assert.deepEqual(resultLines(run), KINDS);
  assert.deepEqual([run.status, run.recap_check.agrees], ['failed', true]);
  assert.equal(resultOf(run, 'Loop with mixed items', 'beta').cause, 'bad is not allowed');
  assert.equal(resultOf(run, 'Retry until it works', 'beta').retries, 2);
  assert.equal(resultOf(run, 'Loop with awkward labels', 'alpha').items[2].label, "{'port': 80}");
  assert.deepEqual(
    [taskNamed(run, 'Delegate').action, taskNamed(run, 'Reach the host').path],
    ['command', '/tmp/shop/kinds.yml:9'],
  );
  assert.ok(taskNamed(run, 'Run in the background').duration > 1);
  assert.ok(run.warnings.some(({ text }) => text.includes('ninety days')));
}
