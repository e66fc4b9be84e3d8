import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { fixturePath, scratch } from '../support/read.ts';

/** A copy of the fixtures' playbooks to run in. */
export const project = join(scratch, 'project');
cpSync(fixturePath('playbooks'), project, { recursive: true });

/** Debian's Python and Ansible, keeping all their files in the scratch folder. */
export const env = {
  PATH: '/usr/bin:/bin',
  HOME: scratch,
  LC_ALL: 'C.UTF-8',
  ANSIBLE_REMOTE_TMP: join(scratch, 'tmp'),
  ANSIBLE_ASYNC_DIR: join(scratch, 'async'),
  ARA_BASE_DIR: join(scratch, 'ara'),
};

export const run = (program, args, more = {}) =>
  execFileSync(program, args, { cwd: project, env: { ...env, ...more }, encoding: 'utf8', stdio: 'pipe' });

/** Starts a server on a free port of the loopback address, and returns once it listens. */
export async function serve(t, commandFor, more = {}) {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  const [program, ...args] = commandFor(port);
  const server = spawn(program, args, { cwd: project, env: { ...env, ...more }, stdio: 'ignore' });
  t.after(() => server.kill());
  for (let tries = 0; tries < 300 && server.exitCode === null; tries++) {
    const socket = connect(port, '127.0.0.1');
    const isUp = await once(socket, 'connect').then(Boolean, () => false);
    socket.destroy();
    if (isUp) return port;
    await delay(100);
  }
  throw new Error(`${program} did not start`);
}
