import { loginInAddress, loginOfAnotherServer, namesServerOf, passwordLogin } from '../http/login.ts';
import { CA_VARIABLES, setting, type Login, type Service } from '../http/service.ts';

/**
 * The paths that look like ARA's, and so may be sent its login: the front page or a list, at the server's root or below
 * /ara, and below any path the pages that only ARA has.
 */
const OWN_FORMS = [
  /^(?:.*\/ara)?(?:\/(?:api(?:\/v1)?|(?:playbooks|tasks|hosts)(?:\/index)?(?:\.html)?|index\.html))?\/*$/,
  /\/(?:playbooks|results|hosts|files|records)\/\d+\.html$/,
  /\/api\/v1\/(?:playbooks|plays|tasks|results|hosts|latesthosts|files|records)(?:\/\d+)?\/*$/,
];

const hasFormOfAra = ({ pathname }: URL): boolean => OWN_FORMS.some((form) => form.test(pathname));

/** The login and the certificates, from the variables that ARA's own client takes. */
export function araService(address: URL): Service {
  return {
    name: 'ARA',
    login: loginFor(address),
    tls: {
      ca: setting('ARA_API_CA', ...CA_VARIABLES),
      certificate: setting('ARA_API_CERT'),
      key: setting('ARA_API_KEY'),
      isVerified: !/^(?:1|true|yes|on)$/i.test(process.env.ARA_API_INSECURE ?? ''),
    },
    caVariable: 'ARA_API_CA',
    timeoutVariable: 'ARA_API_TIMEOUT',
  };
}

function loginFor(address: URL): Login {
  const server = setting('ARA_API_SERVER');
  if (server && !namesServerOf(server, address)) return loginInAddress(address) ?? loginOfAnotherServer(server);
  if (!server && !hasFormOfAra(address)) {
    const advice =
      "this is not the form of ARA's addresses, so its login is sent only if ARA_API_SERVER names this server";
    return loginInAddress(address) ?? { advice };
  }
  const { ARA_API_USERNAME: user, ARA_API_PASSWORD: password } = process.env;
  const advice = 'set ARA_API_USERNAME and ARA_API_PASSWORD';
  return loginInAddress(address, password) ?? passwordLogin(user, password) ?? { advice };
}
