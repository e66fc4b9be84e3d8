import type { HintRule } from './rule.ts';

// prettier-ignore
export const CONTAINERS: readonly HintRule[] = [
  {
    name: 'docker client', on: 'error', pattern: /Not supported URL scheme http\+docker|server API version: [^\n]{0,40}keyword argument 'chunked'/,
    hint: 'The Python code that talks to Docker is too old for the installed `requests` or `urllib3`. Upgrade the `community.docker` collection on the controller, and the `docker` Python package where the task runs.',
  },
  {
    name: 'docker permission', on: 'error', pattern: /permission denied while trying to connect to the [Dd]ocker|fetching server API version: [^\n]{0,80}Permission(?:Error| denied)/,
    hint: "The task's user is not allowed to use the Docker socket. Add `become: true`. If an earlier task added the user to the `docker` group, run `meta: reset_connection` after it so that the change takes effect.",
  },
  {
    name: 'docker daemon', on: 'error', pattern: /Cannot connect to the Docker daemon|fetching server API version: [^\n]{0,80}(?:FileNotFound|ConnectionRefused|No such file)/,
    hint: 'Docker is not running on the machine where the task runs, or its socket is in another place. Check `systemctl status docker` there, and any `DOCKER_HOST` or `docker_host` setting.',
  },
  {
    name: 'pull limit', on: 'error', pattern: /toomanyrequests: (?:You have reached|[Rr]ate )/,
    hint: "The registry's rate limit for this address or account has been reached. Log in to the registry, which usually raises the limit, or use a mirror, or try again later.",
  },
  {
    name: 'image tag', on: 'error', pattern: /manifest unknown|manifest for \S{1,300} not found/,
    hint: 'The registry does not have that tag of the image. Check the tag, or the variable that it comes from, and whether that version has been published.',
  },
  {
    name: 'registry login', on: 'error', pattern: /pull access denied for|requested access to the resource is denied|unauthorized: authentication required|unable to retrieve auth token/,
    hint: 'Either the image name is wrong, or the registry needs a valid login. `docker login` applies only to the user who ran it, so log in with the same `become` settings as this task.',
  },
];
