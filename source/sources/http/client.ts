import { setTimeout as delay } from 'node:timers/promises';
import pRetry from 'p-retry';
import { fetch, type Dispatcher, type Response } from 'undici';
import { asObjects, asString, isObject, type JsonObject } from '../../util/json-value.ts';
import { parseJson } from '../../util/json.ts';
import { LIMITS, megabytes, UserError } from '../../util/limits.ts';
import { connectTo } from './connection.ts';
import { faultOfConnection, faultOfStatus, unexpectedReply, TemporaryFault } from './faults.ts';
import type { Service } from './service.ts';

const MOST_REDIRECTS = 5;
const DEFAULT_TIMEOUT_SECONDS = 30;
/** How a request is retried after a temporary error. The pause doubles each time. */
const RETRIES = { count: 3, firstPauseMilliseconds: 250, mostWaitSeconds: 10 };

/** Makes GET requests to the one origin that the user named, and to no other. Every failure is a UserError. */
export class Client {
  private readonly dispatcher: Dispatcher;
  private readonly timeout: number;
  /** Whether the server has answered 401. The login is not sent until it has. */
  private wasAskedForLogin = false;

  constructor(
    private readonly address: URL,
    private readonly service: Service,
  ) {
    this.dispatcher = connectTo(address, service.tls);
    const seconds = Number(process.env[service.timeoutVariable]);
    this.timeout = seconds > 0 ? Math.min(seconds, 86_400) : DEFAULT_TIMEOUT_SECONDS;
  }

  /** Fetches a JSON object. `path` is absolute, and includes the query. */
  async get(path: string): Promise<JsonObject> {
    const text = await this.getText(path, 'application/json');
    try {
      const value = parseJson(text);
      if (isObject(value)) return value;
    } catch (error) {
      if (error instanceof UserError) throw error;
    }
    throw unexpectedReply(this.service.name);
  }

  getText(path: string, accept = '*/*'): Promise<string> {
    return pRetry(() => this.attempt(path, accept), {
      retries: RETRIES.count,
      minTimeout: RETRIES.firstPauseMilliseconds,
      async shouldRetry({ error }) {
        if (!(error instanceof TemporaryFault) || error.waitSeconds > RETRIES.mostWaitSeconds) return false;
        await delay(Math.max(0, error.waitSeconds) * 1000);
        return true;
      },
    });
  }

  /** Fetches the pages of a list. ARA and AWX both use Django REST framework, so they paginate in the same way. */
  async *pages(path: string, firstQuery: string): AsyncGenerator<{ rows: JsonObject[]; count: number }> {
    const seen = new Set<string>();
    for (let query = firstQuery; !seen.has(query);) {
      seen.add(query);
      const page = await this.get(path + query);
      if (!Array.isArray(page.results)) throw unexpectedReply(this.service.name);
      yield { rows: asObjects(page.results), count: Number(page.count) };
      const next = asString(page.next);
      if (!next || page.results.length === 0) return;
      // Behind a proxy a server may name an origin of its own here, so only the query is taken.
      query = next.replace(/^[^?]*/, '');
    }
    throw new UserError(`the pages of ${path} go in a circle`);
  }

  private async attempt(path: string, accept: string): Promise<string> {
    const signal = AbortSignal.timeout(Math.ceil(this.timeout * 1000));
    try {
      return await textOf(await this.followRedirects(path, accept, signal));
    } catch (error) {
      if (error instanceof UserError) throw error;
      if (signal.aborted)
        throw new UserError(`no answer in ${this.timeout} s; ${this.service.timeoutVariable} sets how long to wait`);
      throw faultOfConnection(error, this.service, this.address);
    }
  }

  private async followRedirects(path: string, accept: string, signal: AbortSignal): Promise<Response> {
    const { address, dispatcher, service } = this;
    let url = new URL(path, address.origin);
    for (let count = 0; count <= MOST_REDIRECTS; count++) {
      if (url.origin !== address.origin)
        throw new UserError(`it redirects to ${url.origin}; give that address if you trust it`);
      url.username = url.password = '';
      const authorization = this.wasAskedForLogin ? service.login.authorization : undefined;
      const headers = { accept, ...(authorization && { authorization }) };
      const response = await fetch(url, { dispatcher, headers, redirect: 'manual', signal });
      if (response.ok) return response;
      await response.body?.cancel();
      if (response.status === 401 && service.login.authorization && !authorization) {
        this.wasAskedForLogin = true;
        continue;
      }
      const location = response.headers.get('location');
      if (!location) throw faultOfStatus(response.status, response.headers.get('retry-after'), url, service);
      url = new URL(location, url);
    }
    throw new UserError('it redirects in a circle');
  }
}

async function textOf({ body }: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (size > LIMITS.documentBytes)
      throw new UserError(`a reply is larger than ${megabytes(LIMITS.documentBytes)}, which is the limit`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}
