import type { HintRule } from './rule.ts';

// prettier-ignore
export const CONTAINERS: readonly HintRule[] = [
  {
    name: 'docker client', on: 'error', pattern: /Not supported URL scheme http\+docker|server API version: [^\n]{0,40}keyword argument 'chunked'/,
    hint: 'The Docker client for Python is too old for the installed requests or urllib3. Upgrade the community.docker collection and the docker Python package.',
  },
  {
    name: 'docker permission', on: 'error', pattern: /permission denied while trying to connect to the [Dd]ocker|fetching server API version: [^\n]{0,80}Permission(?:Error| denied)/,
    hint: "This user may not use Docker's socket. Add become: true; if the user has just joined the docker group, run meta: reset_connection first.",
  },
  {
    name: 'docker daemon', on: 'error', pattern: /Cannot connect to the Docker daemon|fetching server API version: [^\n]{0,80}(?:FileNotFound|ConnectionRefused|No such file)/,
    hint: 'Docker is not running on the machine where the task runs, or its socket is elsewhere. Start the service, and check DOCKER_HOST.',
  },
  {
    name: 'pull limit', on: 'error', pattern: /toomanyrequests: (?:You have reached|[Rr]ate )/,
    hint: 'The registry limits how often one address or account may pull. Log in to it, use a mirror, or try later.',
  },
  {
    name: 'image tag', on: 'error', pattern: /manifest unknown|manifest for \S{1,300} not found/,
    hint: 'The registry has no such tag of the image. Check the variable that holds the version, and whether that version was published.',
  },
  {
    name: 'registry login', on: 'error', pattern: /pull access denied for|requested access to the resource is denied|unauthorized: authentication required|unable to retrieve auth token/,
    hint: "The image's name is wrong, or the registry needs a valid login. A login counts only for the user who made it, so become can hide one.",
  },
];
