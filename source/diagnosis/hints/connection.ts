import type { HintRule } from './rule.ts';

/** git and rsync print ssh's errors too, about another connection than Ansible's. */
const BY_SSH = /(?:via|over) (?:ssh|SSH)[:.]/;

// prettier-ignore
export const CONNECTION: readonly HintRule[] = [
  {
    name: 'key permissions', on: 'message', pattern: /UNPROTECTED PRIVATE KEY FILE/,
    also: BY_SSH,
    hint: "ssh ignores a private key that others can read. Give the key's file mode 600 on the controller.",
  },
  {
    name: 'unreadable key', on: 'message', pattern: /Load key "[^"\n]{1,300}": (?:invalid format|error in libcrypto)/,
    also: BY_SSH,
    hint: 'ssh cannot read the private key. It may be the public half, have Windows line ends, or have lost its last newline in a CI secret.',
  },
  {
    name: 'missing key', on: 'message', pattern: /no such identity: [^]{1,600}Permission denied \(/,
    also: BY_SSH,
    hint: 'The private key that ssh was told to use is not on the controller. Check ansible_ssh_private_key_file and --private-key.',
  },
  {
    name: 'too many keys', on: 'message', pattern: /Too many authentication failures/,
    also: BY_SSH,
    hint: 'The host gave up before ssh reached the right key or password. Name the key, and add -o IdentitiesOnly=yes to ansible_ssh_common_args.',
  },
  {
    name: 'ssh login', on: 'message', pattern: /Permission denied \((?:publickey|gssapi|password|keyboard)/,
    also: BY_SSH,
    hint: 'The host did not accept this user and key. Check ansible_user, and that the key is in your agent or given with --private-key.',
  },
  {
    name: 'ssh password', on: 'message', pattern: /Invalid\/incorrect (?:username\/)?password|Failed to authenticate: Authentication failed|^Authentication failed\.$/,
    hint: 'The host refused the login. Check ansible_user and its password or key, and that sshd lets this user log in that way. Root is often not allowed to use a password.',
  },
  {
    name: 'sshpass', on: 'message', pattern: /you must install the sshpass program/,
    hint: 'Logging in by password needs sshpass on the controller, not on the host. Install it there, or log in with a key.',
  },
  {
    name: 'host key', on: 'message', pattern: /Host key verification failed|Host Key checking is enabled and sshpass/,
    also: /(?:via|over) ssh|sshpass/i,
    hint: "The host's key is not in known_hosts, or has changed. Verify it, then add it, or remove the old one with ssh-keygen -R.",
  },
  {
    name: 'ssh algorithms', on: 'message', pattern: /no matching (?:key exchange method|host key type|cipher) found|Incompatible ssh (?:peer|server)/,
    hint: 'The two sides share no ssh algorithm, usually because the host or device is old. Update it, or allow one of its algorithms for that host alone.',
  },
  {
    name: 'ssh connection', on: 'message', pattern: /ssh: connect to host \S{1,260} port \d+: (?:No route|Connection refused|\w+ timed out)|Unable to connect to port \d+ on |ssh connect failed: (?:Connection timed out|Connection refused|No route)/,
    also: /(?:via|over) ssh|ssh connect failed|Unable to connect to port/i,
    hint: 'Nothing answered on the ssh port. The host is down or still starting, or its address, port or firewall is wrong.',
  },
  {
    name: 'host name', on: 'message', pattern: /Could not resolve hostname/,
    also: BY_SSH,
    hint: 'The controller cannot look this name up. Check its spelling in the inventory, or set ansible_host to its address.',
  },
  {
    name: 'jump host', on: 'message', pattern: /Connection (?:closed by|to) UNKNOWN port 65535/,
    also: BY_SSH,
    hint: 'The connection through a jump host or ProxyCommand ended early. Check that you can log in to the jump host, and that it reaches this one.',
  },
  {
    name: 'ssh greeting', on: 'message', pattern: /(?:kex|ssh)_exchange_identification: |timed out during banner exchange|Error reading SSH protocol banner/,
    hint: 'The port is open, but no ssh server introduced itself. The server may still be starting or be limiting new connections, or another service may have that port.',
  },
  {
    name: 'ssh dropped', on: 'message', pattern: /Connection (?:reset|closed) by |closed by remote host|Broken pipe|ssh: Shared connection to \S{1,260} closed/,
    also: BY_SSH, when: ({ data }) => data.rc === undefined,
    hint: 'The connection broke. The host may have rebooted, or restarted sshd or its network. For a reboot, use the reboot module.',
  },
  {
    name: 'ssh silent', on: 'message', pattern: /[Dd]ata could not be sent to (?:the )?remote host/,
    hint: "ssh ended before Ansible could send anything. Log in by hand with the same user and key, or run with -vvvv to see ssh's own words.",
  },
  {
    name: 'temporary directory', on: 'message', pattern: /Failed to create temporary directory/,
    hint: 'Ansible could not make its working folder on the host. A container may not be running, the disk may be full, or remote_tmp may not be writable. Run with -vvv to see which.',
  },
  {
    name: 'winrm login', on: 'message', pattern: /the specified credentials were rejected by the server/,
    hint: 'Check the user and password, and that the host allows this ansible_winrm_transport. Basic takes only local accounts, and normally needs HTTPS.',
  },
  {
    name: 'kerberos', on: 'message', pattern: /Server not found in Kerberos database|Cannot find KDC for realm/,
    hint: "Kerberos needs the host's full DNS name rather than its address, and must be able to find the realm's server. Check ansible_host, ansible_user and krb5.conf.",
  },
  {
    name: 'winrm', on: 'message', pattern: /Max retries exceeded with url: \/wsman/,
    unless: /SSLError/,
    hint: 'WinRM could not be reached, and the end of the message says why. Check the address, the port (5985 or 5986), the listener and the firewall.',
  },
];
