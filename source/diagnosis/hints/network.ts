import { endsIn, type HintRule } from './rule.ts';

// prettier-ignore
export const NETWORK: readonly HintRule[] = [
  {
    name: 'retired mirror', on: 'cause', pattern: /(?:Could not resolve host: |resolve host name for http:\/\/)mirrorlist\.centos\.org/,
    when: endsIn(/baseurl|mirrorlist|for repo/),
    hint: 'The mirrors have dropped this release, as they have CentOS 7 and 8. Point its repositories at the vault, or move to a supported system.',
  },
  {
    name: 'dns', on: 'error', pattern: /\[Errno -[235]\] |\[Errno 8\] nodename|(?:: |\()(?:Name or service not known|Temporary failure in name resolution)|Could not resolve host(?:name)?:? |Temporary failure resolving '|: no such host\b|dial tcp: lookup |Couldn't resolve host |unable to resolve host address/,
    hint: 'The name could not be looked up. Check its spelling, the DNS of the machine that made the connection, and whether that machine needs a proxy.',
  },
  {
    name: 'expired certificate', on: 'error', pattern: /(?:: |\] )certificate (?:has expired|is not yet valid)/,
    hint: 'A certificate in the chain is out of date, or the clock is wrong. Check the date and the CA certificates of the machine that ran the task.',
  },
  {
    name: 'certificate name', on: 'error', pattern: /Hostname mismatch, certificate|IP address mismatch, certificate|x509: certificate is valid for|no alternative certificate subject name matches|doesn't contain any IP SANs/,
    hint: 'The certificate was issued for another name. Use a name that it lists, or issue it again with this one.',
  },
  {
    name: 'certificate', on: 'error', pattern: /CERTIFICATE_VERIFY_FAILED|x509: certificate signed by unknown authority|SSL certificate problem: |Failed to validate the SSL certificate/,
    hint: "The machine that ran the task does not trust the certificate. Update its CA certificates, or add the private CA, which may be a proxy's.",
  },
  {
    name: 'not tls', on: 'error', pattern: /WRONG_VERSION_NUMBER|:wrong version number|server gave HTTP response to HTTPS client/,
    hint: 'The other side did not answer with TLS, so that port probably speaks plain HTTP. Check the scheme and the port of the URL, and of any proxy.',
  },
];
