// The search for a run's playbook among files that have nothing to do with Ansible.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { consult } from '../../source/consult.ts';
import { Project } from '../../source/project/project.ts';
import { LIMITS } from '../../source/util/limits.ts';
import { UNPACED } from '../../source/util/pace.ts';
import { logOf } from '../support/project.ts';
import { folderWith, inputOf, storeOf } from '../support/read.ts';

const SITE = '- name: Site\n  hosts: all\n  gather_facts: false\n  tasks:\n    - name: Copy\n      ping:\n';
const manifest = (size) => `---\napiVersion: v1\nkind: Site\nhosts: ${'x'.repeat(size)}\n`;

async function playbooksIn(root) {
  const project = new Project(root);
  const { runs } = await storeOf(inputOf(logOf(['PLAY Site', 'Copy | a:F'])));
  await consult(project, runs, UNPACED);
  return { playbooks: runs[0].plan?.playbooks, isPartlyRead: project.isPartlyRead };
}

test('other YAML does not use up the limit of a search, so a playbook far below it is found', async (t) => {
  const { projectBytes } = LIMITS;
  t.after(() => (LIMITS.projectBytes = projectBytes));
  LIMITS.projectBytes = 10_000;
  const others = (text) => Object.fromEntries(Array.from({ length: 100 }, (_, at) => [`k8s/${at}.yaml`, text]));
  const playbook = { 'src/ops/ansible/site.yml': SITE };
  assert.deepEqual(await playbooksIn(folderWith({ ...others(manifest(1000)), ...playbook })), {
    playbooks: ['src/ops/ansible/site.yml'],
    isPartlyRead: false,
  });
  assert.deepEqual(await playbooksIn(folderWith({ ...others(`- ${'x'.repeat(1000)}\n`), ...playbook })), {
    playbooks: undefined,
    isPartlyRead: true,
  });
});

const OPENINGS = {
  'comments and a marker': `# Deploys the site: all of it\n\n--- # here\n${SITE}`,
  'a long licence': `${'# Licensed under some terms.\n'.repeat(200)}${SITE}`,
  "Windows's line ends": `---\n# Site\n${SITE}`.replaceAll('\n', '\r\n'),
  'a byte-order mark': `\ufeff${SITE}`,
  'UTF-16': Buffer.from(`\ufeff${SITE}`, 'utf16le'),
};

for (const [opening, text] of Object.entries(OPENINGS)) {
  test(`a playbook with ${opening} is not taken for other YAML`, async () => {
    const { playbooks } = await playbooksIn(folderWith({ 'site.yml': text, 'app.yml': manifest(10) }));
    assert.deepEqual(playbooks, ['site.yml']);
  });
}

test('a search reads a link to a playbook, and opens neither a pipe nor a link to another kind of file', async () => {
  const [root, elsewhere] = [folderWith({}), folderWith({ 'real.yml': SITE, notes: SITE })];
  symlinkSync(join(elsewhere, 'real.yml'), join(root, 'site.yml'));
  symlinkSync(join(elsewhere, 'notes'), join(root, 'other.yml'));
  execFileSync('mkfifo', [join(root, 'pipe.yml')]);
  assert.deepEqual((await playbooksIn(root)).playbooks, ['site.yml']);
});
