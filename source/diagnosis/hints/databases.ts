import { endsIn, type HintRule } from './rule.ts';

// prettier-ignore
export const DATABASES: readonly HintRule[] = [
  {
    name: 'mysql socket', on: 'error', pattern: /\b1698\b.{1,20}Access denied for user /,
    hint: 'This MySQL account logs in by its system user and not by password, as root does on a new server. Use become, and set login_unix_socket.',
  },
  {
    name: 'mysql login', on: 'error', pattern: /Access denied for user '[^'\n]{0,80}'@'[^'\n]{0,200}'(?: \(using password|"\))/,
    hint: "MySQL refused the login. Check the user and the password, and that the account exists for the client's host, which the message shows after the @.",
  },
  {
    name: 'mysql server', on: 'error', pattern: /Can\\?'t connect to (?:local )?(?:MySQL )?server (?:on|through socket)/,
    unless: /SSL|CERTIFICATE/,
    hint: 'The login was never tried: MySQL is not running, or listens elsewhere. Check the service, and the host, port or socket path.',
  },
  {
    name: 'postgres peer', on: 'error', pattern: /(?:Peer|Ident) authentication failed for user/,
    hint: 'PostgreSQL wants the system user to match the database user. Use become_user: postgres, or log in by password with login_host.',
  },
  {
    name: 'postgres password', on: 'cause', pattern: /password authentication failed for user|fe_sendauth: no password supplied/,
    when: endsIn(/FATAL|fe_sendauth/),
    hint: "PostgreSQL says this for a wrong or absent password, and also for a user that does not exist. Check both; the server's log tells which.",
  },
  {
    name: 'postgres access', on: 'error', pattern: /no pg_hba\.conf entry for/,
    hint: 'No line of pg_hba.conf fits this address, user, database and use of SSL. Add one that does, and reload the server.',
  },
  {
    name: 'postgres server', on: 'error', pattern: /Is the server running (?:locally|on (?:that )?host)/,
    hint: "PostgreSQL is not running yet, or listens elsewhere. Check the service, the port, listen_addresses and the socket's folder.",
  },
];
