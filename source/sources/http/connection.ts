import { readFileSync } from 'node:fs';
import { createSecureContext } from 'node:tls';
import { EnvHttpProxyAgent, type Dispatcher } from 'undici';
import { messageOf, UserError } from '../../util/limits.ts';
import { faultOf } from '../../input/faults.ts';
import { proxySetting, type Setting, type Tls } from './service.ts';

/** Makes the dispatcher for one origin, with the user's proxy and certificates. undici applies `no_proxy`. */
export function connectTo(address: URL, tls: Tls): Dispatcher {
  const proxy = proxyAddress(proxySetting(address));
  const secure = address.protocol === 'https:' ? tlsOptions(tls) : {};
  // Most proxies allow a tunnel to port 443 alone, so plain HTTP must not ask for one.
  return new EnvHttpProxyAgent({ httpProxy: proxy, httpsProxy: proxy, proxyTunnel: false, connect: secure });
}

function proxyAddress(proxy: Setting | undefined): string {
  if (!proxy) return '';
  const address = proxy.value.includes('://') ? proxy.value : `http://${proxy.value}`;
  if (!URL.canParse(address)) throw new UserError(`${proxy.name} is not a valid address`);
  return address;
}

function tlsOptions({ ca, certificate, key, isVerified }: Tls) {
  // If no key file is given, the key is in the certificate's file.
  const files = { ca: readPem(ca), cert: readPem(certificate), key: readPem(certificate && (key ?? certificate)) };
  try {
    createSecureContext(files);
  } catch (error) {
    throw new UserError(`${certificate?.name} and its key cannot be used together (${messageOf(error)})`);
  }
  return { ...files, rejectUnauthorized: isVerified };
}

function readPem(file: Setting | undefined): string | undefined {
  if (!file) return undefined;
  let text;
  try {
    text = readFileSync(file.value, 'utf8');
  } catch (error) {
    throw new UserError(`${file.name} names ${file.value}: ${faultOf(error, file.value)}`);
  }
  if (!text.includes('-----BEGIN ')) throw new UserError(`${file.name} names ${file.value}, which is not a PEM file`);
  return text;
}
