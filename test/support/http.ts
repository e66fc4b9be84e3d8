import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';

/** A server on a free port of the loopback address, which closes with the test. With `tls` it speaks HTTPS. */
export async function serve(t, answer, tls?) {
  const requests = [];
  const listener = (request, response) => {
    requests.push(request);
    answer(new URL(request.url, 'http://127.0.0.1'), response, request);
  };
  const server = tls ? createSecureServer(tls, listener) : createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  const { port } = server.address();
  return { server, requests, port, address: `http${tls ? 's' : ''}://127.0.0.1:${port}` };
}
