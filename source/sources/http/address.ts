import { UserError } from '../../util/limits.ts';

export const isAddress = (target: string): boolean => /^https?:\/\//i.test(target);

/** An address as it may be shown: without a user name and password, even one that makes it invalid. */
export function withoutCredentials(target: string): string {
  const credentials = URL.canParse(target) ? /^(https?:\/\/)[^/]*@/i : /^(https?:\/\/).*@/i;
  return target.replace(credentials, '$1');
}

export function parseAddress(target: string): URL {
  if (URL.canParse(target)) return new URL(target);
  const advice = target.includes('@') ? '; in a password, write / as %2F, # as %23 and ? as %3F' : '';
  throw new UserError(`is not a valid address${advice}`);
}
