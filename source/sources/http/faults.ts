import { messageOf, UserError } from '../../util/limits.ts';
import { proxySetting, type Service } from './service.ts';

// Turns each way in which a request can fail into a one-line message for the user.

/** An error that may be gone a moment later, so that the request is worth retrying. */
export class TemporaryFault extends UserError {
  constructor(
    message: string,
    /** How long the server asked us to wait. */
    readonly waitSeconds = 0,
  ) {
    super(message);
  }
}

/** An error that says that the server has no such page, or that the reply did not come from the expected API. */
export class NoSuchPage extends UserError {}

/** Returns an error if it is a UserError, such as a server's failure. Anything else is a bug, and is thrown again. */
export function asFault(error: unknown): UserError {
  if (error instanceof UserError) return error;
  throw error;
}

export const unexpectedReply = (service: string): UserError => new NoSuchPage(`the reply is not ${service}'s`);

export function faultOfStatus(status: number, retryAfter: string | null, url: URL, service: Service): UserError {
  const answered = `the server answered ${status} for ${url.pathname}`;
  if (status === 429 || status >= 500) return new TemporaryFault(answered, Number(retryAfter) || 0);
  if (status === 401) return new UserError(`the server needs a login (401); ${service.login.advice}`);
  if (status === 403) return new UserError(`there is no permission to see ${url.pathname} (403)`);
  if (status !== 404) return new UserError(answered);
  return new NoSuchPage(
    `not found (404 for ${url.pathname}); is this ${service.name}'s address, and does it have that id?`,
  );
}

const DROPPED = new Set(['UND_ERR_SOCKET', 'ECONNRESET', 'EPIPE', 'UND_ERR_RES_CONTENT_LENGTH_MISMATCH']);
const UNTRUSTED = /SELF_SIGNED|UNABLE_TO_(?:VERIFY|GET_ISSUER)/;

/** Explains an error that `fetch` threw. */
export function faultOfConnection(error: unknown, service: Service, address: URL): UserError {
  const { protocol } = address;
  const proxy = proxySetting(address)?.name;
  let cause = error as NodeJS.ErrnoException;
  while (cause.cause instanceof Error) cause = cause.cause;
  const code = String(cause.code);
  const aside = proxy ? ` (${proxy} is set, so this may be the proxy)` : '';
  // In TLS 1.3 a server that wants a certificate lets the handshake end, and only then hangs up.
  const mayWantCertificate = protocol === 'https:' && !service.tls.certificate;
  const guess = mayWantCertificate ? '; it may want a client certificate' : '';
  if (DROPPED.has(code)) return new TemporaryFault(`the server closed the connection${guess}${aside}`);
  if (code === 'ECONNREFUSED')
    return new UserError(`the connection was refused; is ${service.name} running there?${aside}`);
  if (code === 'ENOTFOUND') return new UserError(`no such host${aside}`);
  if (code === 'EAI_AGAIN') return new UserError(`the host name could not be looked up${aside}`);
  if (code === 'UND_ERR_CONNECT_TIMEOUT') return new UserError(`no connection could be made in time${aside}`);
  if (UNTRUSTED.test(code))
    return new UserError(`its certificate is not trusted (${cause.message}); ${service.caVariable} names a private CA`);
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID') return new UserError('its certificate is for another host name');
  if (/ALERT_(?:CERTIFICATE|BAD_CERTIFICATE|UNKNOWN_CA)/.test(code))
    return new UserError('the server wants a client certificate that it trusts');
  if (code === 'ERR_SSL_WRONG_VERSION_NUMBER') return new UserError('it does not speak TLS; try http://');
  const [, proxyStatus] = /^Proxy .*\((\d+)\)/.exec(cause.message) ?? [];
  if (proxyStatus) return new UserError(`the proxy in ${proxy} answered ${proxyStatus}`);
  return new UserError(messageOf(cause).trim().split('\n')[0] + aside);
}
