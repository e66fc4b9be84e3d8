import { UserError } from '../../util/limits.ts';
import { shellWord } from '../../util/shell.ts';
import type { Source } from '../source.ts';
import { isAddress } from './address.ts';

interface CiPage {
  system: string;
  /** The pattern for the address's path and query. */
  pattern: RegExp;
  /** The command that prints the log, from the pattern's groups. */
  command(address: URL, ...groups: (string | undefined)[]): string;
}

const curl = (url: string) => `curl -fsS --compressed ${shellWord(url)}`;

const CI_PAGES: CiPage[] = [
  {
    system: 'GitHub Actions',
    pattern: /^(\/[^/]+\/[^/]+)\/actions\/runs\/(\d+)(?:\/job\/(\d+))?/,
    command: ({ host }, repository, run, job) =>
      `gh run view ${job ? `--job ${job}` : run} --log --repo ${shellWord(host + repository)}`,
  },
  {
    system: 'GitLab',
    pattern: /^(\/[^?]+?)\/-\/(?:jobs\/(\d+)|jobs|pipelines)/,
    command: ({ origin }, project, job) => `glab ci trace ${job ?? 'JOB_ID'} --repo ${shellWord(origin + project)}`,
  },
  {
    system: 'Jenkins',
    pattern: /^([^?]*?(?:\/job\/[^/?]+)+)(?:\/(\d+|last[A-Za-z]*Build)\b)?/,
    command: ({ origin }, job, build) => curl(`${origin}${job}/${build ?? 'lastBuild'}/consoleText`),
  },
  {
    system: 'Jenkins',
    pattern: /^[^?]*\/blue\/organizations\/jenkins\//,
    command: () => curl('BUILD_URL/consoleText'),
  },
  {
    system: 'Semaphore',
    pattern: /^([^?]*?)(?:\/api)?(?<!\/jobs)\/project\/(\d+)\b(?:.*?(?:[?&]t=|\/tasks\/)(\d+))?/,
    command: ({ origin }, base, project, task) =>
      curl(`${origin}${base}/api/project/${project}/tasks/${task ?? 'TASK_ID'}/raw_output`),
  },
  {
    system: 'Azure Pipelines',
    pattern: /^([^?]*)\/_build\/results\?(?:.*&)?buildId=(\d+)/,
    command: ({ origin }, project, build) => curl(`${origin}${project}/_apis/build/builds/${build}/logs/LOG_ID`),
  },
  {
    system: 'Zuul',
    pattern: /^([^?]*\/job-output\.(?:json|txt)[^?]*)|\/build\/[\da-f]{32}\b/i,
    command: ({ origin }, file) => curl(file ? origin + file : 'LOG_URL/job-output.json'),
  },
];

function adviceOn(target: string): string | undefined {
  if (!isAddress(target) || !URL.canParse(target)) return undefined;
  const address = new URL(target);
  for (const page of CI_PAGES) {
    const groups = page.pattern.exec(address.pathname + address.search)?.slice(1);
    if (groups)
      return `is an address of ${page.system}; pipe its log in: ${page.command(address, ...groups)} | playbill`;
  }
  return undefined;
}

/**
 * Refuses the address of a CI system's page, and suggests a command that fetches the log. No request is made, because a
 * CI system must never be sent the login of AWX or ARA.
 */
export const ciPages: Source = {
  recognises: (target) => adviceOn(target) !== undefined,

  async read(target) {
    throw new UserError(adviceOn(target));
  },
};
