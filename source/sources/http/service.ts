/** An environment variable that is set. Its name is kept for messages. */
export interface Setting {
  name: string;
  value: string;
}

/** The first of these variables that has a value. */
export function setting(...names: string[]): Setting | undefined {
  const name = names.find((each) => process.env[each]);
  return name === undefined ? undefined : { name, value: process.env[name] ?? '' };
}

/** The variable that names the proxy for an address, in the order of Python's requests. */
export function proxySetting({ protocol }: URL): Setting | undefined {
  const name = `${protocol.slice(0, -1)}_proxy`;
  return setting(name, name.toUpperCase(), 'all_proxy', 'ALL_PROXY');
}

/** The variables in which Python's requests looks for a private CA. The clients of ARA and AWX are built on it. */
export const CA_VARIABLES = ['REQUESTS_CA_BUNDLE', 'CURL_CA_BUNDLE'];

export interface Tls {
  /** `ca`, `certificate` and `key` each name a PEM file. */
  ca?: Setting;
  certificate?: Setting;
  key?: Setting;
  isVerified: boolean;
}

/** What to answer when the server asks for a login. */
export interface Login {
  /** The Authorization header, if there is one to send. */
  authorization?: string;
  /** What to tell the user if the server still answers 401. */
  advice: string;
}

/** What the HTTP client needs to know of ARA or AWX. */
export interface Service {
  name: string;
  login: Login;
  tls: Tls;
  caVariable: string;
  timeoutVariable: string;
}
