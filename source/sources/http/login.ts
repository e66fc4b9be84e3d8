import { unescape } from 'node:querystring';
import type { Login, Setting } from './service.ts';

export function passwordLogin(user: string | undefined, password = ''): Login | undefined {
  if (!user) return undefined;
  const authorization = `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`;
  return { authorization, advice: 'it refused the user name and password' };
}

/**
 * The login in an address such as `https://user:password@host`. `savedPassword` is used if the address has only a user,
 * so pass it only if it may be sent to this server.
 */
export function loginInAddress({ username, password }: URL, savedPassword?: string): Login | undefined {
  // Unlike decodeURIComponent, `unescape` keeps a % that starts no escape instead of throwing.
  return passwordLogin(unescape(username), unescape(password) || savedPassword);
}

/** Whether a variable such as CONTROLLER_HOST has the address's scheme, host and port. Its default scheme is https. */
export function namesServerOf(server: Setting | undefined, address: URL): boolean {
  if (!server) return false;
  const named = server.value.includes('://') ? server.value : `https://${server.value}`;
  return URL.canParse(named) && new URL(named).origin === address.origin;
}

export const loginOfAnotherServer = (server: Setting): Login => ({
  advice: `${server.name} names another scheme, host or port, so its login was not sent to this one`,
});
