import { lastErrorMatches, type HintRule } from './rule.ts';

// prettier-ignore
export const NETWORK: readonly HintRule[] = [
  {
    name: 'retired mirror', on: 'cause', pattern: /(?:Could not resolve host: |resolve host name for http:\/\/)mirrorlist\.centos\.org/,
    when: lastErrorMatches(/baseurl|mirrorlist|for repo/),
    hint: 'CentOS 7 and 8 are past their end of life, and their mirrors are gone. Move to a supported system, or point the repositories at the archive, `vault.centos.org`, which gets no security updates.',
  },
  {
    name: 'dns', on: 'error', pattern: /\[Errno -[235]\] |\[Errno 8\] nodename|(?:: |\()(?:Name or service not known|Temporary failure in name resolution)|Could not resolve host(?:name)?:? |Temporary failure resolving '|: no such host\b|dial tcp: lookup |Couldn't resolve host |unable to resolve host address/,
    hint: 'The host name could not be resolved. Check its spelling, and try `getent hosts NAME` on the machine that made the connection. That machine may have the wrong DNS settings, or need a proxy.',
  },
  {
    name: 'expired certificate', on: 'error', pattern: /(?:: |\] )certificate (?:has expired|is not yet valid)/,
    hint: "A certificate has expired or is not valid yet. Check the dates of the server's certificate. If they are right, check the clock and the CA certificates of the machine that ran the task.",
  },
  {
    name: 'certificate name', on: 'error', pattern: /Hostname mismatch, certificate|IP address mismatch, certificate|x509: certificate is valid for|no alternative certificate subject name matches|doesn't contain any IP SANs/,
    hint: "The server's certificate is not valid for the name or address that was used to reach it. Connect with a name that the certificate lists, or reissue the certificate with this one.",
  },
  {
    name: 'certificate', on: 'error', pattern: /CERTIFICATE_VERIFY_FAILED|x509: certificate signed by unknown authority|SSL certificate problem: |Failed to validate the SSL certificate/,
    hint: "The machine that ran the task does not trust the server's certificate. Update its CA certificates. If the server or a company proxy uses a private CA, add that CA to the machine's trust store.",
  },
  {
    name: 'not tls', on: 'error', pattern: /WRONG_VERSION_NUMBER|:wrong version number|server gave HTTP response to HTTPS client/,
    hint: 'The client tried HTTPS, but that port seems to serve plain HTTP. Check the scheme and the port in the URL, and in any proxy setting such as `https_proxy`.',
  },
];
