// The two programs that the benchmark compares.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

export interface Build {
  /** The build's source tree, with the program in `dist`. */
  root: string;
  /** The build's own XDG_CACHE_HOME. */
  cache: string;
  /** Aborts the measurement that is in progress. */
  signal?: AbortSignal;
}

export const bundleOf = ({ root }: Build): string => join(root, 'dist/playbill.mjs');

const git = (...words: string[]) => execFileSync('git', words, { cwd: ROOT, encoding: 'utf8' }).trim();

/** The commit to compare with: the newest tag that HEAD descends from, or else where this branch left main. */
export function lastRelease(): string {
  const [tag] = git('tag', '--merged', 'HEAD', '--sort=-creatordate').split('\n');
  return tag || git('merge-base', 'HEAD', 'main');
}

export const describeCommit = (ref: string): string => git('log', '-1', '--format=%h (%s)', ref, '--');

export const thisBuild = (folder: string): Build => ({ root: ROOT, cache: mkdtempSync(join(folder, 'cache-')) });

/** Builds a commit below `folder`. Its packages are installed anew only if its lock file differs from this one. */
export function buildOf(ref: string, folder: string): Build {
  const root = join(folder, 'release');
  const run = (program: string, ...words: string[]) => execFileSync(program, words, { cwd: root, stdio: 'pipe' });
  const lockIn = (tree: string) => readFileSync(join(tree, 'package-lock.json'), 'utf8');
  mkdirSync(root);
  git('archive', '--output', `${root}.tar`, ref);
  run('tar', '-xf', `${root}.tar`);
  if (lockIn(root) === lockIn(ROOT)) symlinkSync(join(ROOT, 'node_modules'), join(root, 'node_modules'));
  else run('npm', 'ci', '--ignore-scripts');
  run('npm', 'run', 'build');
  return { ...thisBuild(folder), root };
}
