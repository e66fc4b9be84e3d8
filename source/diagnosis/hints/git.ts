import type { HintRule } from './rule.ts';

const NO_REMOTE = /Could not read from remote repository/;

// prettier-ignore
export const GIT: readonly HintRule[] = [
  {
    name: 'git changes', on: 'error', pattern: /Local modifications exist in |Your local changes to the following files would be overwritten/,
    hint: "Tracked files were changed in the host's checkout, perhaps by another task. Look at them with git status there. The git module's force option would discard the changes.",
  },
  {
    name: 'git owner', on: 'error', pattern: /detected dubious ownership in repository/,
    hint: 'The checkout belongs to another user than the one who runs git. Run the task as its owner, with become_user.',
  },
  {
    name: 'git host key', on: 'error', pattern: /Host key verification failed/,
    also: NO_REMOTE,
    hint: "The git server's key is not in known_hosts for the user who runs git on the host. Verify it, and add it with the known_hosts module.",
  },
  {
    name: 'git key', on: 'error', pattern: /Permission denied \(publickey/,
    also: NO_REMOTE,
    hint: 'git runs on the host, and has no key there that the server accepts. Give key_file, or forward your agent, which become does not pass on.',
  },
  {
    name: 'git login', on: 'error', pattern: /could not read Username for '|fatal: Authentication failed for '/,
    hint: 'The repository is private and git has no valid token for it, or its URL is wrong. Servers often answer alike in both cases.',
  },
  {
    name: 'git version', on: 'error', pattern: /did not match any file\(s\) known to git|[Cc]ouldn't find remote ref|Remote branch \S{1,200} not found in upstream/,
    hint: 'The repository has no such branch, tag or file. Check the name that the task gives. The branch master may now be main, and a shallow clone lacks older commits.',
  },
  {
    name: 'git destination', on: 'error', pattern: /already exists and is not an empty directory/,
    hint: 'git clones only into an empty folder. Clone before other tasks put files there; the git module also updates a checkout that exists.',
  },
  {
    name: 'applied patch', on: 'error', pattern: /Reversed \(or previously applied\) patch detected/,
    hint: 'The file already seems to have this change, from an earlier run or a newer version. The patch module skips a patch that is applied.',
  },
];
