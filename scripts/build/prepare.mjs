// npm runs this after an install in a checkout, before a pack, and for an install from git. A global install from git
// leaves out the devDependencies, so they are installed here when they are missing. That is why it is plain JavaScript.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';

if (!existsSync('node_modules/esbuild')) {
  const options = [
    '--include=dev',
    '--ignore-scripts',
    '--global=false',
    '--location=project',
    '--prefix=.',
    '--no-audit',
    '--no-fund',
  ];
  execFileSync(process.execPath, [process.env.npm_execpath, 'ci', ...options], { stdio: 'inherit' });
}
execFileSync(process.execPath, ['--import', 'tsx', 'scripts/build/main.ts'], { stdio: 'inherit' });
