import type { HintRule } from './rule.ts';

const NO_REMOTE = /Could not read from remote repository/;

// prettier-ignore
export const GIT: readonly HintRule[] = [
  {
    name: 'git changes', on: 'error', pattern: /Local modifications exist in |Your local changes to the following files would be overwritten/,
    hint: "Tracked files in the host's checkout have been modified, perhaps by another task. Look at them with `git status` there. To discard them permanently, give the `git` module `force: true`.",
  },
  {
    name: 'git owner', on: 'error', pattern: /detected dubious ownership in repository/,
    hint: "git refuses to work in a repository that belongs to another user. Run the task as the repository's owner, with `become: true` and `become_user`.",
  },
  {
    name: 'git host key', on: 'error', pattern: /Host key verification failed/,
    also: NO_REMOTE,
    hint: "The git server's ssh key is not in `known_hosts` for the user who runs git on the host, or has changed. Verify its fingerprint, and then add it with the `known_hosts` module.",
  },
  {
    name: 'git key', on: 'error', pattern: /Permission denied \(publickey/,
    also: NO_REMOTE,
    hint: 'git runs on the host, where it has no ssh key that the git server accepts. Set `key_file` to a key on the host. If you rely on agent forwarding, check `become`, because sudo normally drops the agent.',
  },
  {
    name: 'git login', on: 'error', pattern: /could not read Username for '|fatal: Authentication failed for '/,
    hint: 'git has no valid user name and token for this repository. Check the credentials on the host. Check the URL too, because many servers also ask for a login when a repository does not exist.',
  },
  {
    name: 'git version', on: 'error', pattern: /did not match any file\(s\) known to git|[Cc]ouldn't find remote ref|Remote branch \S{1,200} not found in upstream/,
    hint: "The repository has no branch, tag or file of that name. Check the task's `version`, and whether the branch has been renamed, as from `master` to `main`. A shallow clone (`depth`) may also lack it.",
  },
  {
    name: 'git destination', on: 'error', pattern: /already exists and is not an empty directory/,
    hint: 'git can only clone into a new or empty directory. Clone before other tasks put files there. If the directory is already a checkout, use the `git` module, which updates it instead of cloning again.',
  },
  {
    name: 'applied patch', on: 'error', pattern: /Reversed \(or previously applied\) patch detected/,
    hint: 'The file already seems to have this change, from an earlier run or a newer version. Use the `ansible.posix.patch` module, which skips a patch that has already been applied.',
  },
];
