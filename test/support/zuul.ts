import { fixture } from './read.ts';

export const TEXT = fixture('written/zuul-job-output.txt');
export const stamped = (...lines) => lines.map((line) => `2026-03-02 09:00:00.123456 | ${line}\n`).join('');
export const start = (phase = 'RUN') => `${phase} START: [untrusted : git.example/shop/site.yaml@main]`;
export const end = (result, phase = 'RUN') =>
  `${phase} END RESULT_${result}: [untrusted : git.example/shop/site.yaml@main]`;
export const PASSED = ['PLAY RECAP', 'node | ok: 1 changed: 0 unreachable: 0 failed: 0'];
export const TASK = ['PLAY [all]', 'TASK [Test]'];

export function entry(phase, index, result = {}) {
  const tasks = [
    { hosts: { node: { action: 'command', ...result } }, role: { name: 'tox' }, task: { id: '1', name: '' } },
  ];
  const stats = { node: { ok: Number(!result.failed), failures: Number(Boolean(result.failed)) } };
  return {
    branch: 'main',
    index,
    phase,
    playbook: `shop/${phase}.yaml`,
    plays: [{ play: { name: 'all' }, tasks }],
    stats,
  };
}
