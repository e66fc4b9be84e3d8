import type { HintRule } from './rule.ts';

// prettier-ignore
export const WAITS: readonly HintRule[] = [
  {
    name: 'port still open', on: 'message', pattern: /Timeout when waiting for \S{1,400} to (?:stop|drain|be absent)/,
    hint: 'What the task waited to see gone was still there. Check that an earlier task really stopped or removed it, or raise the timeout.',
  },
  {
    name: 'wait for text', on: 'message', pattern: /Timeout when waiting for (?:search string|file) /,
    hint: 'The file or the text did not appear in time. Read the log of the program that should produce it, and check the path, port or pattern.',
  },
  {
    name: 'wait for port', on: 'message', pattern: /Timeout when waiting for \S{1,260}:\d/,
    hint: "The port did not open in time. Read the service's log, and check the address that it listens on and any firewall before you raise timeout.",
  },
  {
    name: 'wait for host', on: 'message', pattern: /Timed out waiting for last boot time check|timed out waiting for ping module test/,
    hint: 'The host did not answer in time. Look at its console: it may be slow to start, or have come up with another address or login.',
  },
  {
    name: 'async timeout', on: 'message', pattern: /async task did not complete within the requested time/,
    hint: 'The task ran for longer than its async value, in seconds. Raise that, unless the command hangs or waits for input.',
  },
  {
    name: 'async job', on: 'message', pattern: /(?:^|: )could not find job$/m,
    hint: "A job's status is kept in the home of the user who started it. Give async_status the same become and delegate_to as that task.",
  },
  {
    name: 'task timeout', on: 'message', pattern: /action failed to execute in the expected time frame|Task failed: Timed out after \d+ second\(s\)/,
    hint: "The task's timeout keyword or the task_timeout setting ended it. Raise that, unless the task hangs or waits for input.",
  },
  {
    name: 'no_log', on: 'message', pattern: /output has been hidden due to the fact that 'no_log: true'/,
    hint: "The task failed, but no_log hides the reason. Turn no_log off for one run, and keep that run's log as safe as the secret that it may then hold.",
  },
  {
    name: 'until', on: 'message', pattern: /^the until condition was still false after \d+ attempt/m,
    hint: 'The task used up its retries. Compare the last result with its `until` condition, and raise retries or delay only if the result was on its way there.',
  },
];
