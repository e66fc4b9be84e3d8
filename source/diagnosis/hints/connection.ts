import type { HintRule } from './rule.ts';

/** Marks an error of Ansible's own connection. git and rsync print the same ssh errors about other connections. */
const BY_SSH = /(?:via|over) (?:ssh|SSH)[:.]/;

// prettier-ignore
export const CONNECTION: readonly HintRule[] = [
  {
    name: 'key permissions', on: 'message', pattern: /UNPROTECTED PRIVATE KEY FILE/,
    also: BY_SSH,
    hint: 'ssh ignores a private key that other users can read. On the controller, run `chmod 600` on the key file that the message names.',
  },
  {
    name: 'unreadable key', on: 'message', pattern: /Load key "[^"\n]{1,300}": (?:invalid format|error in libcrypto)/,
    also: BY_SSH,
    hint: 'ssh could not read the private key. Check that the file is not the public key (`.pub`), has no Windows line endings, and ends with a newline, which is often lost when a key is stored as a CI secret.',
  },
  {
    name: 'missing key', on: 'message', pattern: /no such identity: [^]{1,600}Permission denied \(/,
    also: BY_SSH,
    hint: 'The private key file that ssh was told to use does not exist on the controller. Check the path in `ansible_ssh_private_key_file`, `--private-key` or your ssh config.',
  },
  {
    name: 'too many keys', on: 'message', pattern: /Too many authentication failures/,
    also: BY_SSH,
    hint: 'ssh offered so many keys that the host disconnected before the right key or password was tried. Name the key with `--private-key`, and add `-o IdentitiesOnly=yes` to `ansible_ssh_common_args`.',
  },
  {
    name: 'ssh login', on: 'message', pattern: /Permission denied \((?:publickey|gssapi|password|keyboard)/,
    also: BY_SSH,
    hint: "The host rejected the ssh login. Check that `ansible_user` is right, that the private key is in your agent or given with `--private-key`, and that the public key is in that user's `authorized_keys`.",
  },
  {
    name: 'ssh password', on: 'message', pattern: /Invalid\/incorrect (?:username\/)?password|Failed to authenticate: Authentication failed|^Authentication failed\.$/,
    hint: 'The host rejected the login. Check `ansible_user` and its password or key, and that sshd allows this kind of login. On most systems, sshd does not let root log in with a password.',
  },
  {
    name: 'sshpass', on: 'message', pattern: /you must install the sshpass program/,
    hint: 'Ansible needs the `sshpass` program to log in with a password. Install it on the controller, not on the host, or log in with an ssh key instead.',
  },
  {
    name: 'host key', on: 'message', pattern: /Host key verification failed|Host Key checking is enabled and sshpass/,
    also: /(?:via|over) ssh|sshpass/i,
    hint: "The host's ssh key is unknown or has changed. Verify its fingerprint first, since a change can mean an attack. Then remove any old key with `ssh-keygen -R HOST`, and connect once by hand.",
  },
  {
    name: 'ssh algorithms', on: 'message', pattern: /no matching (?:key exchange method|host key type|cipher) found|Incompatible ssh (?:peer|server)/,
    hint: 'ssh and the host have no algorithm in common, usually because the host is old. Update it if you can. Enabling an old algorithm in your ssh config weakens security, so do that for this host only.',
  },
  {
    name: 'ssh connection', on: 'message', pattern: /ssh: connect to host \S{1,260} port \d+: (?:No route|Connection refused|\w+ timed out)|Unable to connect to port \d+ on |ssh connect failed: (?:Connection timed out|Connection refused|No route)/,
    also: /(?:via|over) ssh|ssh connect failed|Unable to connect to port/i,
    hint: "Ansible could not reach the host's ssh port. Check that the host is up and has finished starting, that `ansible_host` and `ansible_port` are right, and that no firewall blocks the port.",
  },
  {
    name: 'host name', on: 'message', pattern: /Could not resolve hostname/,
    also: BY_SSH,
    hint: "The controller could not resolve this host name. Check its spelling in the inventory, or set `ansible_host` to the host's IP address.",
  },
  {
    name: 'jump host', on: 'message', pattern: /Connection (?:closed by|to) UNKNOWN port 65535/,
    also: BY_SSH,
    hint: "The connection through a jump host or `ProxyCommand` ended before the login. Check that you can log in to the jump host, and that it can reach this host's ssh port.",
  },
  {
    name: 'ssh greeting', on: 'message', pattern: /(?:kex|ssh)_exchange_identification: |timed out during banner exchange|Error reading SSH protocol banner/,
    hint: 'The port is open, but no ssh server answered on it. Check that it is the right port. sshd may still be starting or be limiting new connections (`MaxStartups`), so try again with fewer `--forks`.',
  },
  {
    name: 'ssh dropped', on: 'message', pattern: /Connection (?:reset|closed) by |closed by remote host|Broken pipe|ssh: Shared connection to \S{1,260} closed/,
    also: BY_SSH, when: ({ data }) => data.rc === undefined,
    hint: 'The ssh connection was cut off. The host may have rebooted, or restarted sshd or its network. If the task is meant to reboot the host, use the `reboot` module, which waits for it to come back.',
  },
  {
    name: 'ssh silent', on: 'message', pattern: /[Dd]ata could not be sent to (?:the )?remote host/,
    hint: 'ssh exited before Ansible could send anything to the host. To see why, log in by hand with the same user and key, or run the playbook with `-vvvv`.',
  },
  {
    name: 'temporary directory', on: 'message', pattern: /Failed to create temporary directory/,
    hint: 'Ansible could not create its temporary directory on the host. The disk may be full or `remote_tmp` may not be writable. If the host is a container, it may not be running. Run with `-vvv` for the details.',
  },
  {
    name: 'winrm login', on: 'message', pattern: /the specified credentials were rejected by the server/,
    hint: 'WinRM rejected the login. Check the user and password, and that the host allows the method in `ansible_winrm_transport`. The `basic` method works only for local accounts, and normally needs HTTPS.',
  },
  {
    name: 'kerberos', on: 'message', pattern: /Server not found in Kerberos database|Cannot find KDC for realm/,
    hint: "Kerberos could not find the host or its realm. Set `ansible_host` to the host's full DNS name, not its IP address. Check the realm in `ansible_user` (`user@EXAMPLE.COM`) and in `/etc/krb5.conf`.",
  },
  {
    name: 'winrm', on: 'message', pattern: /Max retries exceeded with url: \/wsman/,
    unless: /SSLError/,
    hint: 'Ansible could not reach WinRM on the host, and the end of the message says why. Check the address, the port (5985 for HTTP, 5986 for HTTPS), the WinRM listener and the firewall.',
  },
];
