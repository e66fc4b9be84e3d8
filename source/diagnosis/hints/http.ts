import type { HintRule } from './rule.ts';

/** A pattern for these HTTP status codes, in the forms that the uri module, Python, curl and wget print. */
const status = (codes: string) =>
  new RegExp(`(?:Status code was|HTTP Error|URL returned error:|:\\d\\d ERROR) (?:${codes})\\b`);

// prettier-ignore
export const HTTP: readonly HintRule[] = [
  {
    name: 'http 401', on: 'error', pattern: status('401'),
    hint: 'The server needs a valid login or token, so check that yours is right and has not expired. For basic authentication, `uri` and `get_url` may also need `force_basic_auth: true`.',
  },
  {
    name: 'http 403', on: 'error', pattern: status('403'),
    hint: "The server, or a proxy on the way, refused the request. Check the permissions of the account or token, and whether the client's address is blocked or over a rate limit.",
  },
  {
    name: 'http 404', on: 'error', pattern: status('404|410'),
    hint: 'The server has nothing at that URL. Check the URL and any variables in it. For a download, that version may have been withdrawn, or may not exist for this system or architecture.',
  },
  {
    name: 'http 429', on: 'error', pattern: status('429'),
    hint: "The server's rate limit has been reached. Send fewer requests at a time with `throttle` or `run_once`, or retry the task with `until`, `retries` and `delay`.",
  },
  {
    name: 'http gateway', on: 'error', pattern: status('50[234]'),
    hint: 'The service behind that URL is down, overloaded or still starting. Check its log. If it only needs time to start, retry the task with `until`, `retries` and `delay`.',
  },
  {
    name: 'http success', on: 'message', pattern: /Status code was 20[1-6] and not \[200\]/,
    hint: 'The request succeeded, but by default `uri` accepts only status 200. Add this status, as in `status_code: [200, 201]`. Before you run the task again, check that the request is safe to repeat.',
  },
  {
    name: 'http redirect', on: 'message', pattern: /Status code was 30[12378] and not/,
    hint: "The server redirected the request, perhaps to HTTPS or to a login page. The new URL is in the result's `location` field. By default, `uri` follows redirects only for GET and HEAD requests.",
  },
  {
    name: 'refused', on: 'error', pattern: /curl: \(7\) [^\n]{0,300}Connection refused|(?:urlopen error|new connection:) \[Errno (?:111|61)\]|: connect: connection refused/,
    hint: 'Nothing is listening on that port, or a firewall is blocking it. Check that the service is running and has finished starting.',
  },
  {
    name: 'no route', on: 'error', pattern: /(?:\] |: )(?:[Nn]o route to host|[Nn]etwork is unreachable)/,
    hint: 'The machine that made the connection cannot reach that address. Check the address, the routes and firewalls between the two machines, and whether a proxy is needed.',
  },
  {
    name: 'http timeout', on: 'error', pattern: /curl: \(28\) |urlopen error (?:timed out|\[Errno 110\])|(?:read|handshake) operation timed out|Connection failure: timed out|dial tcp \S{1,100}: i\/o timeout/,
    hint: 'The server did not answer in time. Check whether a firewall drops the traffic, or whether a proxy is needed. If the server is only slow, raise the timeout of the module or command.',
  },
  {
    name: 'no connection', on: 'error', pattern: /curl: \(7\) /,
    hint: 'curl could not connect to the server. Check that the service is running and listens on that address and port, and that no firewall or missing route is in the way.',
  },
  {
    name: 'http dropped', on: 'error', pattern: /curl: \(5[26]\) |Remote end closed connection without response|(?:urlopen error|Connection failure:) \[Errno 104\]/,
    hint: 'The server closed the connection without a complete reply. It may still be starting or have crashed, so check its log. This can also happen when an `http://` URL names a port that expects HTTPS.',
  },
  {
    name: 'no reply', on: 'message', pattern: /Status code was -1\b/,
    hint: 'Status -1 means that no HTTP response arrived at all. The end of the message says what went wrong, which is usually the URL, the connection or the certificate.',
  },
];
