import { loginInAddress, loginOfAnotherServer, namesServerOf, passwordLogin } from '../http/login.ts';
import { CA_VARIABLES, setting, type Login, type Service } from '../http/service.ts';

/** Reads a setting of the `awx` command, which accepts each one with the prefix `CONTROLLER_` or `TOWER_`. */
const awxSetting = (name: string) => setting(`CONTROLLER_${name}`, `TOWER_${name}`);

/** The login and the certificates, from the variables that the `awx` command takes. */
export function awxService(address: URL): Service {
  return {
    name: 'AWX',
    login: loginFor(address),
    tls: {
      ca: setting(...CA_VARIABLES),
      isVerified: !/^(?:0|f|false|n|no|off)$/i.test(awxSetting('VERIFY_SSL')?.value ?? ''),
    },
    caVariable: 'REQUESTS_CA_BUNDLE',
    timeoutVariable: 'CONTROLLER_REQUEST_TIMEOUT',
  };
}

function loginFor(address: URL): Login {
  const server = awxSetting('HOST');
  if (server && !namesServerOf(server, address)) return loginInAddress(address) ?? loginOfAnotherServer(server);
  const password = awxSetting('PASSWORD')?.value;
  return (
    loginInAddress(address, password) ??
    tokenLogin() ??
    passwordLogin(awxSetting('USERNAME')?.value, password) ?? {
      advice: 'set CONTROLLER_OAUTH_TOKEN, or CONTROLLER_USERNAME and CONTROLLER_PASSWORD',
    }
  );
}

function tokenLogin(): Login | undefined {
  const token = setting('CONTROLLER_OAUTH_TOKEN', 'CONTROLLER_TOKEN', 'TOWER_OAUTH_TOKEN', 'TOWER_TOKEN');
  if (!token) return undefined;
  // A header cannot hold a line break, and the error message about one would quote the token.
  const authorization = `Bearer ${token.value.replace(/[^!-~]/g, '')}`;
  return { authorization, advice: `it refused the token in ${token.name}` };
}
