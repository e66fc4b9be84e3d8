import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { PLAYBILL, Pty } from '../../scripts/pty.ts';
import { folderWith } from '../support/read.ts';
import { env } from './support.ts';

const PLAY = 'ansible-playbook -i web1, -c local site.yml';

for (const [kind, makeIt] of [
  ['log', `${PLAY} >out 2>&1`],
  ['recording', `${PLAYBILL} run --out out ${PLAY} </dev/null >/dev/null 2>&1`],
]) {
  test(`in a ${kind}, the result pane and v lead with the template that has the error`, async (t) => {
    const cwd = folderWith({
      'site.yml': '- hosts: all\n  gather_facts: false\n  vars: {http_port: 80}\n  roles: [web]\n',
      'roles/web/tasks/main.yml': '- name: Write\n  template: {src: web.conf.j2, dest: ./web.conf}\n',
      'roles/web/templates/web.conf.j2': 'workers 4\nlisten {{ http_prot }}\n',
      editor: 'echo "$@" >arguments; echo "listen edited" >>"$2"',
    });
    const PATH = `${process.env.TEST_ANSIBLE_BIN ?? '/usr/bin'}:${env.PATH}`;
    const pty = await Pty.run(`${makeIt}; ${PLAYBILL} out`, { cwd, env: { ...env, PATH, VISUAL: 'sh editor' } });
    t.after(() => pty.close());

    await pty.waitFor(/Source +roles\/web\/templates\/web\.conf\.j2:2[^]*Why[^]*http_port/);
    pty.send('v');
    await pty.waitFor(/web\.conf\.j2:2[^]*main\.yml:1[^]*sets http_port/);
    pty.send('\r');
    await pty.waitFor('listen edited');
    assert.equal(readFileSync(join(cwd, 'arguments'), 'utf8'), `+2 ${join(cwd, 'roles/web/templates/web.conf.j2')}\n`);
  });
}
