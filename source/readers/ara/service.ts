import { basicLogin } from '../http/address.ts';
import { CA_VARIABLES, setting, type Service } from '../http/service.ts';

/** The login and the certificates, from the variables that ARA's own client takes. */
export function araService(address: URL): Service {
  const { ARA_API_USERNAME, ARA_API_PASSWORD, ARA_API_INSECURE = '' } = process.env;
  const authorization = basicLogin(address, ARA_API_USERNAME, ARA_API_PASSWORD);
  return {
    name: 'ARA',
    authorization,
    loginAdvice: authorization ? 'it refused the user name and password' : 'set ARA_API_USERNAME and ARA_API_PASSWORD',
    tls: {
      ca: setting('ARA_API_CA', ...CA_VARIABLES),
      certificate: setting('ARA_API_CERT'),
      key: setting('ARA_API_KEY'),
      isVerified: !/^(?:1|true|yes|on)$/i.test(ARA_API_INSECURE),
    },
    caVariable: 'ARA_API_CA',
    timeoutVariable: 'ARA_API_TIMEOUT',
  };
}
