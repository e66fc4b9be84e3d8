// Logs of many runs, long enough to have their end read first.
import type { Random } from '../../scripts/random.ts';
import { banner, failure, recap } from './read.ts';

const HOSTS = ['web1', 'web2', 'db1'];

/** A result of about this many bytes. */
export const bulky = (host: string, bytes: number) => `ok: [${host}] => {"stdout": "${'x'.repeat(bytes)}"}`;

/** A task's output that holds another playbook's, on one line or as the YAML format prints it. */
function quotingRun({ chance }: Random, host: string): string {
  const inner = `${'noise\n'.repeat(chance(30) ? 12_000 : 1)}${banner('PLAY [Inner]')}${banner('TASK [Inner task]')}ok: [x]\n${recap({ x: { ok: 1 } })}`;
  if (chance(50)) return `ok: [${host}] => ${JSON.stringify({ stdout: inner })}`;
  return `ok: [${host}] => \n  stdout: |-\n${inner.trimEnd().replace(/^/gm, '    ')}`;
}

/** The messages of one command. It may fail, be killed, stop at an error, or run two playbooks. */
export function commandMessages(random: Random, name: string): string[] {
  const { below, chance, pick } = random;
  if (chance(6)) return [`ERROR! the playbook: ${name}.yml could not be found`];
  const counts = Object.fromEntries(HOSTS.map((host) => [host, { ok: 0, failed: 0, ignored: 0 }]));
  const messages: string[] = [];
  for (let playbook = chance(15) ? 2 : 1; playbook > 0; playbook--) {
    for (let play = below(3); play >= 0; play--) {
      messages.push(banner(`PLAY [${name} ${playbook}.${play}]`).trim());
      for (let task = below(5); task >= 0; task--) {
        messages.push(banner(`TASK [Step ${task}]`).trim());
        for (const [host, own] of Object.entries(counts).filter(([, { failed }]) => !failed)) {
          const kind = chance(85) ? 'ok' : pick(['failed', 'ignored', 'quoting', 'loop']);
          own[kind === 'failed' ? 'failed' : 'ok']++;
          if (kind === 'ok') messages.push(bulky(host, below(4000)));
          else if (kind === 'quoting') messages.push(quotingRun(random, host));
          else if (kind === 'loop') messages.push(`ok: [${host}] => (item=a)`, `ok: [${host}] => (item=b)`);
          else messages.push(failure(host, { msg: `${name} broke at step ${task}` }));
          if (kind === 'ignored' && ++own.ignored) messages.push('...ignoring');
        }
      }
    }
    if (chance(15)) return [...messages, ...(chance(50) ? ['ERROR! User interrupted execution'] : [])];
    const [heading, ...rows] = recap(counts).trim().split('\n');
    messages.push(heading, ...rows);
  }
  return messages;
}

export const consoleLog = (commands: string[][]) => `${commands.flat().join('\n')}\n`;

export const logged = (pid: number, message: string) =>
  `2026-03-02 08:00:00,000 p=${pid} u=ops n=ansible | ${message}\n`;

/** Up to three commands write at once, and any of them may fall silent for a long time. */
export function logPathFile({ below, chance }: Random, commands: string[][]): string {
  const waiting = commands.map((messages, index) => ({ pid: 100 + index, messages: [...messages] }));
  const running: typeof waiting = [];
  let text = '';
  while (waiting.length + running.length > 0) {
    if (running.length === 0 || (running.length < 3 && chance(40))) running.push(...waiting.splice(0, 1));
    const index = chance(80) ? running.length - 1 : below(running.length);
    const { pid, messages } = running[index];
    for (const message of messages.splice(0, 1 + below(40))) text += logged(pid, message);
    if (messages.length === 0) running.splice(index, 1);
  }
  return text;
}
