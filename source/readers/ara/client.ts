import { isObject, type JsonObject } from '../../util/json-value.ts';
import { LIMITS, megabytes, messageOf, Refusal } from '../../util/limits.ts';
import { parseJson } from '../../util/json.ts';

const MOST_REDIRECTS = 5;
const DEFAULT_TIMEOUT_SECONDS = 30;

const NETWORK_FAULTS: Record<string, string | undefined> = {
  ECONNREFUSED: 'the connection was refused; is ARA running there?',
  ENOTFOUND: 'no such host',
  EAI_AGAIN: 'the host name could not be looked up',
  UND_ERR_SOCKET: 'the server closed the connection',
  ECONNRESET: 'the server closed the connection',
};

/** Makes GET requests to the one origin that the user named, and to no other. */
export class Client {
  private readonly headers: Record<string, string> = { accept: 'application/json' };
  private readonly timeout = Number(process.env.ARA_API_TIMEOUT) || DEFAULT_TIMEOUT_SECONDS;

  constructor(private readonly address: URL) {
    const user = decodeURIComponent(address.username) || process.env.ARA_API_USERNAME;
    const password = decodeURIComponent(address.password) || (process.env.ARA_API_PASSWORD ?? '');
    if (user) this.headers.authorization = `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`;
  }

  /** `path` is absolute, with its query. */
  async get(path: string): Promise<JsonObject> {
    let text: string;
    try {
      text = await textOf(
        await this.follow(new URL(this.address.origin + path), AbortSignal.timeout(this.timeout * 1000)),
      );
    } catch (error) {
      throw error instanceof Refusal ? error : new Refusal(this.explain(error));
    }
    try {
      const value = parseJson(text);
      if (isObject(value)) return value;
    } catch (error) {
      if (error instanceof Refusal) throw error;
    }
    throw notAra();
  }

  private async follow(first: URL, signal: AbortSignal): Promise<Response> {
    for (let url = first, count = 0; count <= MOST_REDIRECTS; count++) {
      const response = await globalThis.fetch(url, { headers: this.headers, redirect: 'manual', signal });
      if (response.ok) return response;
      await response.body?.cancel();
      const location = response.headers.get('location');
      if (!location) throw new Refusal(this.explainStatus(response.status, url));
      url = new URL(location, url);
      if (url.origin !== first.origin)
        throw new Refusal(`it redirects to ${url.origin}; give that address if you trust it`);
      url.username = url.password = '';
    }
    throw new Refusal('it redirects in a circle');
  }

  private explainStatus(status: number, url: URL): string {
    if (status === 404) return `not found (404 for ${url.pathname}); is this ARA's address, and does it have that id?`;
    if (status !== 401 && status !== 403) return `the server answered ${status} for ${url.pathname}`;
    const advice = this.headers.authorization
      ? 'it refused the user name and password'
      : 'set ARA_API_USERNAME and ARA_API_PASSWORD';
    return `the server needs a login (${status}); ${advice}`;
  }

  private explain(error: unknown): string {
    if (error instanceof Error && error.name === 'TimeoutError')
      return `no answer in ${this.timeout} s; ARA_API_TIMEOUT sets how long to wait`;
    const cause = error instanceof Error ? (error.cause ?? error) : error;
    return NETWORK_FAULTS[(cause as NodeJS.ErrnoException).code ?? ''] ?? messageOf(cause);
  }
}

export const notAra = (): Refusal => new Refusal("the reply is not ARA's");

async function textOf({ body }: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (size > LIMITS.documentBytes)
      throw new Refusal(`a reply is larger than ${megabytes(LIMITS.documentBytes)}, which is the limit`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}
