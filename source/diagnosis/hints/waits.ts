import type { HintRule } from './rule.ts';

// prettier-ignore
export const WAITS: readonly HintRule[] = [
  {
    name: 'port still open', on: 'message', pattern: /Timeout when waiting for \S{1,400} to (?:stop|drain|be absent)/,
    hint: 'The port was still in use, or the file or text was still there, when `wait_for` timed out. Check that an earlier task really stopped or removed it. If it only needs longer, raise `timeout`.',
  },
  {
    name: 'wait for text', on: 'message', pattern: /Timeout when waiting for (?:search string|file) /,
    hint: "The file or text did not appear before `wait_for` timed out. Check the task's `path`, `port` and `search_regex`, and read the log of the program that should produce it.",
  },
  {
    name: 'wait for port', on: 'message', pattern: /Timeout when waiting for \S{1,260}:\d/,
    hint: "The port did not open before `wait_for` timed out. Check the service's log, the address that it listens on, and any firewall. Raise `timeout` only if the service is slow to start.",
  },
  {
    name: 'wait for host', on: 'message', pattern: /Timed out waiting for last boot time check|timed out waiting for ping module test/,
    hint: "The host did not become reachable in time. Check its console, because it may be stuck or have a new address or login. If it is only slow, raise the task's `reboot_timeout` or `timeout` option.",
  },
  {
    name: 'async timeout', on: 'message', pattern: /async task did not complete within the requested time/,
    hint: 'The task ran for longer than its `async` limit, which is in seconds. Check whether the command hangs or waits for input. If it is only slow, raise `async`.',
  },
  {
    name: 'async job', on: 'message', pattern: /(?:^|: )could not find job$/m,
    hint: "Ansible could not find the job's status file, which is kept in the home directory of the user who started the job. Give `async_status` the same `become` and `delegate_to` as the task that started it.",
  },
  {
    name: 'task timeout', on: 'message', pattern: /action failed to execute in the expected time frame|Task failed: Timed out after \d+ second\(s\)/,
    hint: 'The task ran for longer than its `timeout` keyword or the `task_timeout` setting allows, and may still be running on the host. Check whether it hangs or waits for input before you raise the limit.',
  },
  {
    name: 'no_log', on: 'message', pattern: /output has been hidden due to the fact that 'no_log: true'/,
    hint: 'The task failed, but `no_log` hides the reason. To see it, run the task again with `no_log: false`. That can print secrets, so avoid it in CI or AWX, and delete the log afterwards.',
  },
  {
    name: 'until', on: 'message', pattern: /^the until condition was still false after \d+ attempt/m,
    hint: 'The task used all its retries, and its `until` condition was still false. Compare the last result with the condition. Raise `retries` or `delay` only if more time would help.',
  },
];
