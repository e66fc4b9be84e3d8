import type { Banner } from './messages.ts';

const TITLES: Record<string, Banner['title']> = {
  PLAY: 'play',
  TASK: 'task',
  'TASK:': 'task',
  'RUNNING HANDLER': 'handler',
  'NOTIFIED:': 'handler',
  'PLAY RECAP': 'recap',
  'GATHERING FACTS': 'task',
};

const NAMED = /^(PLAY|TASK:?|RUNNING HANDLER|NOTIFIED:) \[/;
const UNNAMED =
  /^(PLAY RECAP|PLAYBOOK RECAP|TASKS RECAP|ROLES RECAP|NO MORE HOSTS LEFT|DRY RUN|CUSTOM STATS:|GATHERING FACTS|PLAYBOOK: (.+?)(?= \*)|PLAY(?= \*))(?: (\*+) *(.*))?$/s;

/** Names are not escaped, so a name runs to the last `]` before the stars. */
const NAME_TO_END = /^(.*)\](?<! \[CHECK MODE\])( \[CHECK MODE\])?(?: (\*+))?$/s;
const NAME_THEN_MORE = /^(.*?)\]( \[CHECK MODE\])? (\*{3,}) *((?:[a-z]+: |[A-Z]{4}|\[[A-Z]).*)$/s;

/** Longer than any name, and short enough that a line of brackets cannot make the patterns crawl. */
const MOST_CHARACTERS = 4000;

export function parseBanner(text: string): Banner | undefined {
  const named = NAMED.exec(text);
  if (named) return namedBanner(TITLES[named[1] ?? ''] ?? 'task', text.slice(named[0].length));
  const unnamed = UNNAMED.exec(text);
  if (!unnamed) return undefined;
  const [, words = '', playbook, stars, rest = ''] = unnamed;
  const title = playbook === undefined ? (TITLES[words] ?? 'other') : 'playbook';
  const name = playbook ?? (words === 'GATHERING FACTS' ? 'Gathering Facts' : null);
  return {
    kind: 'banner',
    title,
    name,
    hasStars: Boolean(stars),
    isCheckMode: words === 'DRY RUN',
    isUnfinished: false,
    rest,
  };
}

/** `text` starts after the opening bracket. */
export function namedBanner(title: Banner['title'], text: string): Banner {
  const head = text.slice(0, MOST_CHARACTERS);
  const ended = head === text ? NAME_TO_END.exec(text) : null;
  const match = ended?.[3] ? ended : (NAME_THEN_MORE.exec(head) ?? ended);
  const [, name = head, checkMode, stars, glued] = match ?? [];
  const rest = glued === undefined ? '' : glued + text.slice(head.length);
  return {
    kind: 'banner',
    title,
    name,
    hasStars: Boolean(stars),
    isCheckMode: Boolean(checkMode),
    isUnfinished: !match,
    rest,
  };
}

export const isAnsibleOneBanner = (text: string): boolean => /^(?:TASK: |NOTIFIED: |GATHERING FACTS)/.test(text);
