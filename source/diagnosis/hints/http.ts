import type { HintRule } from './rule.ts';

/** As uri, Python, curl and wget report it. */
const status = (codes: string) =>
  new RegExp(`(?:Status code was|HTTP Error|URL returned error:|:\\d\\d ERROR) (?:${codes})\\b`);

// prettier-ignore
export const HTTP: readonly HintRule[] = [
  {
    name: 'http 401', on: 'error', pattern: status('401'),
    hint: 'The server wants a valid login or token, so check that yours has not expired. For basic authentication, uri and get_url may need force_basic_auth: true.',
  },
  {
    name: 'http 403', on: 'error', pattern: status('403'),
    hint: "The server or a proxy refuses this request. Check the account's rights, and whether this address is blocked or over a rate limit.",
  },
  {
    name: 'http 404', on: 'error', pattern: status('404|410'),
    hint: 'The server has nothing at that URL. Check the variables in it: a version may have been withdrawn, or not be built for this system.',
  },
  {
    name: 'http 429', on: 'error', pattern: status('429'),
    hint: 'The server limits how often it may be asked. Use `throttle` or `run_once` on the task, or retry it with `until` and a delay.',
  },
  {
    name: 'http gateway', on: 'error', pattern: status('50[234]'),
    hint: 'The service behind that address is down, overloaded or still starting. Read its log, or retry the task with `until`.',
  },
  {
    name: 'http success', on: 'message', pattern: /Status code was 20[1-6] and not \[200\]/,
    hint: 'The request worked, but uri accepts only the statuses in status_code, which is 200 by default. Add this one.',
  },
  {
    name: 'http redirect', on: 'message', pattern: /Status code was 30[12378] and not/,
    hint: "The server redirects the request, perhaps to HTTPS or to a login page. Use the URL in the result's location. By default, uri follows a redirect only for GET and HEAD.",
  },
  {
    name: 'refused', on: 'error', pattern: /curl: \(7\) [^\n]{0,300}Connection refused|(?:urlopen error|new connection:) \[Errno (?:111|61)\]|: connect: connection refused/,
    hint: 'Nothing is listening there. The service has stopped or is still starting, or a firewall is in the way.',
  },
  {
    name: 'no route', on: 'error', pattern: /(?:\] |: )(?:[Nn]o route to host|[Nn]etwork is unreachable)/,
    hint: 'The machine that made the connection has no way to reach that address. Check the address, the routes and firewalls between the two, and whether a proxy is needed.',
  },
  {
    name: 'http timeout', on: 'error', pattern: /curl: \(28\) |urlopen error (?:timed out|\[Errno 110\])|(?:read|handshake) operation timed out|Connection failure: timed out|dial tcp \S{1,100}: i\/o timeout/,
    hint: 'No answer came in time. A firewall may drop the traffic, a proxy may be needed, or the server is slow and needs a longer timeout.',
  },
  {
    name: 'no connection', on: 'error', pattern: /curl: \(7\) /,
    hint: 'curl could not connect, and does not say why. Check that the service is running on that port, and that routes and firewalls let this machine reach it.',
  },
  {
    name: 'http dropped', on: 'error', pattern: /curl: \(5[26]\) |Remote end closed connection without response|(?:urlopen error|Connection failure:) \[Errno 104\]/,
    hint: 'The other side closed the connection. The service may be starting or have crashed, or it expects HTTPS on that port.',
  },
  {
    name: 'no reply', on: 'message', pattern: /Status code was -1\b/,
    hint: 'No HTTP reply came at all. The end of the message tells whether the address, the connection or the certificate is at fault.',
  },
];
