import { spawnSync } from 'node:child_process';

/** `git archive` fills this in (see .gitattributes). GitHub's downloads are such archives, and npm installs from them. */
const ARCHIVED = '$Format:%h %cs$';

/** The commit that is being built. Its name ends in `-dirty` if the files differ from it. */
export function commitIn(root: string): { name: string; date: string } {
  const git = (...words: string[]) => spawnSync('git', words, { cwd: root, encoding: 'utf8' }).stdout?.trim();
  const [name, date] = ARCHIVED.startsWith('$')
    ? [git('describe', '--always', '--dirty', '--exclude=*'), git('log', '-1', '--format=%cs')]
    : ARCHIVED.split(' ');
  return { name: name || 'unknown commit', date: date || new Date().toISOString().slice(0, 10) };
}
