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
