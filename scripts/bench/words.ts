import type { Random } from '../random.ts';

const VERBS =
  'Install Configure Restart Check Create Remove Wait Copy Render Enable Verify Fetch Update Mount Label'.split(' ');

export const NOUNS =
  `docker nginx control plane pods certificate firewall kernel module user group volume network service timer
  package repository cluster member backup database schema cache proxy gateway secret token queue worker index`.split(
    /\s+/,
  );

export const taskName = ({ pick }: Random): string =>
  `${pick(NOUNS)}_role : ${pick(VERBS)} the ${pick(NOUNS)} ${pick(NOUNS)} for ${pick(NOUNS)}`;
