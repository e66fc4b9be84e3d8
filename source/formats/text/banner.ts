import type { Banner } from './messages.ts';

const TITLES: Record<string, Banner['title']> = {
  PLAY: 'play',
  TASK: 'task',
  'RUNNING HANDLER': 'handler',
  'PLAY RECAP': 'recap',
  'NO MORE HOSTS LEFT': 'abort',
};

const NAMED = /^(PLAY|TASK|RUNNING HANDLER) \[/;
const UNNAMED =
  /^(PLAY RECAP|PLAYBOOK RECAP|TASKS RECAP|ROLES RECAP|NO MORE HOSTS LEFT|DRY RUN|CUSTOM STATS:|PLAYBOOK: (.+?)(?= \*)|PLAY(?= \*))(?: (\*+) *(.*))?$/s;

/** Ansible does not escape a banner's name, so the name runs to the last `]` before the stars. */
const NAME_TO_END = /^(.*)\](?<! \[CHECK MODE\])( \[CHECK MODE\])?(?: (\*+))?$/s;
const NAME_THEN_MORE =
  /^(.*?)\]( \[CHECK MODE\])? (\*{3,}) *((?:[a-z]+: |[A-Z]{4}|\[[A-Z]|[A-Z][a-z]+day \d|task path: ).*)$/s;
const NAME_THEN_SUFFIX = /^(.*)\](?<! \[CHECK MODE\])( \[CHECK MODE\])? (\*{3,}) *([^*].*)$/s;

/** Longer than any real name, and short enough that the patterns stay fast on a line full of brackets. */
const MOST_CHARACTERS = 4000;

export function parseBanner(text: string): Banner | undefined {
  const named = NAMED.exec(text);
  if (named) return namedBanner(TITLES[named[1] ?? ''] ?? 'task', text.slice(named[0].length));
  const unnamed = UNNAMED.exec(text);
  if (!unnamed) return undefined;
  const [, words = '', playbook, stars, rest = ''] = unnamed;
  const title = playbook === undefined ? (TITLES[words] ?? 'other') : 'playbook';
  return {
    kind: 'banner',
    title,
    name: playbook ?? null,
    hasStars: Boolean(stars),
    isCheckMode: words === 'DRY RUN',
    isUnfinished: false,
    rest,
  };
}

/** Parses a banner such as `TASK [name] ***`. `text` starts after the opening bracket. */
export function namedBanner(title: Banner['title'], text: string): Banner {
  const head = text.slice(0, MOST_CHARACTERS);
  const ended = head === text ? NAME_TO_END.exec(text) : null;
  const match = ended?.[3] ? ended : (NAME_THEN_MORE.exec(head) ?? NAME_THEN_SUFFIX.exec(head) ?? ended);
  const [, name = head, checkMode, stars, after] = match ?? splitAtClosingBracket(head);
  return {
    kind: 'banner',
    title,
    name,
    hasStars: Boolean(stars),
    isCheckMode: Boolean(checkMode),
    isUnfinished: !match && after === undefined,
    rest: after === undefined ? '' : after + text.slice(head.length),
  };
}

/**
 * Splits a banner that has other text between its name and its stars. Returns the same groups as `NAME_TO_END` and the
 * other patterns for a name: the whole text, the name, the check mode mark, the stars and the rest.
 */
function splitAtClosingBracket(text: string): (string | undefined)[] {
  let depth = 1;
  for (const { 0: bracket, index } of text.matchAll(/[[\]]/g)) {
    depth += bracket === '[' ? 1 : -1;
    if (depth > 0) continue;
    const stars = /\*{3,}$/.exec(text)?.[0];
    return [text, text.slice(0, index), undefined, stars, text.slice(index + 1).trim()];
  }
  return [];
}
