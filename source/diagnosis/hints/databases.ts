import { lastErrorMatches, type HintRule } from './rule.ts';

// prettier-ignore
export const DATABASES: readonly HintRule[] = [
  {
    name: 'mysql socket', on: 'error', pattern: /\b1698\b.{1,20}Access denied for user /,
    hint: 'This MySQL account is authenticated by the system user and not by a password, as root often is on a new server. Add `become: true`, and set `login_unix_socket`, for example to `/run/mysqld/mysqld.sock`.',
  },
  {
    name: 'mysql login', on: 'error', pattern: /Access denied for user '[^'\n]{0,80}'@'[^'\n]{0,200}'(?: \(using password|"\))/,
    hint: 'MySQL rejected the login. Check the user and password. A MySQL account is tied to a client host, so also check that one exists for the host shown after the `@` in the message.',
  },
  {
    name: 'mysql server', on: 'error', pattern: /Can\\?'t connect to (?:local )?(?:MySQL )?server (?:on|through socket)/,
    unless: /SSL|CERTIFICATE/,
    hint: 'The client could not reach MySQL, so the password was never tried. Check that the service is running, and that the host, port or socket path is right.',
  },
  {
    name: 'postgres peer', on: 'error', pattern: /(?:Peer|Ident) authentication failed for user/,
    hint: 'PostgreSQL requires the system user to match the database user here. For `postgres`, add `become: true` and `become_user: postgres`. To use a password instead, set `login_host` and `login_password`.',
  },
  {
    name: 'postgres password', on: 'cause', pattern: /password authentication failed for user|fe_sendauth: no password supplied/,
    when: lastErrorMatches(/FATAL|fe_sendauth/),
    hint: "PostgreSQL rejected the login because the password is wrong or missing, or because the user does not exist. The server's log says which it was.",
  },
  {
    name: 'postgres access', on: 'error', pattern: /no pg_hba\.conf entry for/,
    hint: "No line in the server's `pg_hba.conf` allows this combination of address, user, database and encryption. If this client should have access, add a line for it and reload PostgreSQL.",
  },
  {
    name: 'postgres server', on: 'error', pattern: /Is the server running (?:locally|on (?:that )?host)/,
    hint: 'The client could not reach PostgreSQL. Check that the service is running, and that the host and port, or the socket directory, are right. For a remote client, check `listen_addresses` too.',
  },
];
