import { unescape } from 'node:querystring';
import { Refusal } from '../../util/limits.ts';

export const isAddress = (target: string): boolean => /^https?:\/\//i.test(target);

/** An address as it may be shown: without a user name and password, even one that makes it invalid. */
export function withoutCredentials(target: string): string {
  const credentials = URL.canParse(target) ? /^(https?:\/\/)[^/]*@/i : /^(https?:\/\/).*@/i;
  return target.replace(credentials, '$1');
}

export function parseAddress(target: string): URL {
  if (URL.canParse(target)) return new URL(target);
  const advice = target.includes('@') ? '; in a password, write / as %2F, # as %23 and ? as %3F' : '';
  throw new Refusal(`is not a valid address${advice}`);
}

/** The Authorization header for the login in an address, or else for the one that is given. */
export function basicLogin(address: URL, otherUser?: string, otherPassword = ''): string | undefined {
  // Unlike decodeURIComponent, this takes a % that starts no escape for itself.
  const user = unescape(address.username) || otherUser;
  const password = unescape(address.password) || otherPassword;
  return user ? `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}` : undefined;
}
