import { basicLogin } from '../http/address.ts';
import { CA_VARIABLES, setting, type Service } from '../http/service.ts';

/** The `awx` command takes each of its settings under two names. */
const awxSetting = (name: string) => setting(`CONTROLLER_${name}`, `TOWER_${name}`);

/** The login and the certificates, from the variables that the `awx` command takes. */
export function awxService(address: URL): Service {
  return {
    name: 'AWX',
    ...loginFor(address),
    tls: {
      ca: setting(...CA_VARIABLES),
      isVerified: !/^(?:0|f|false|n|no|off)$/i.test(awxSetting('VERIFY_SSL')?.value ?? ''),
    },
    caVariable: 'REQUESTS_CA_BUNDLE',
    timeoutVariable: 'CONTROLLER_REQUEST_TIMEOUT',
  };
}

function loginFor(address: URL): Pick<Service, 'authorization' | 'loginAdvice'> {
  const wrongPassword = 'it refused the user name and password';
  const host = awxSetting('HOST');
  // A pasted address must not be given the login that is meant for another server.
  if (host && hostNameOf(host.value) !== address.hostname && !address.username) {
    const loginAdvice = `${host.name} names another server, so its login was not sent to this one`;
    return { authorization: undefined, loginAdvice };
  }
  const token = setting('CONTROLLER_OAUTH_TOKEN', 'CONTROLLER_TOKEN', 'TOWER_OAUTH_TOKEN', 'TOWER_TOKEN');
  if (token && !address.username) {
    // A header cannot hold a line break, and the complaint about one would quote the token.
    const authorization = `Bearer ${token.value.replace(/[^!-~]/g, '')}`;
    return { authorization, loginAdvice: `it refused the token in ${token.name}` };
  }
  const authorization = basicLogin(address, awxSetting('USERNAME')?.value, awxSetting('PASSWORD')?.value);
  const noLogin = 'set CONTROLLER_OAUTH_TOKEN, or CONTROLLER_USERNAME and CONTROLLER_PASSWORD';
  return { authorization, loginAdvice: authorization ? wrongPassword : noLogin };
}

function hostNameOf(host: string): string | undefined {
  const address = host.includes('://') ? host : `https://${host}`;
  return URL.canParse(address) ? new URL(address).hostname : undefined;
}
