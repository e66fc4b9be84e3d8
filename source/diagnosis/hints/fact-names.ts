// Patterns for the names of the facts that the setup module gathers, without the `ansible_` prefix. Other variables
// with that prefix, such as `ansible_user`, are not treated as facts.

const anyOf = (names: string) => `(?:${names.trim().split(/\s+/).join('|')})`;

/** Fact names that are unlikely to be keys of a user's own dictionary, such as `os_family`. */
export const DISTINCTIVE_FACT = anyOf(`
  distribution distribution_(?:version|major_version|minor_version|release|file_variety) os_family pkg_mgr service_mgr
  default_ipv[46] all_ipv[46]_addresses date_time mem(?:total|free)_mb swap(?:total|free)_mb uptime_seconds
  processor_(?:cores|count|nproc|threads_per_core|vcpus) virtualization_(?:role|type|tech_guest|tech_host)
  userspace_(?:architecture|bits) (?:effective|real)_(?:user|group)_id ssh_host_key_[a-z0-9]{1,10}_public
`);

/** All the known fact names, including ordinary words such as `hostname` that any dictionary may have as keys. */
export const FACT = anyOf(`
  ${DISTINCTIVE_FACT} apparmor architecture bios_(?:date|vendor|version) (?:proc_)?cmdline device_links devices dns domain env
  fips form_factor fqdn hostname interfaces is_chroot kernel kernel_version loadavg local lsb lvm machine machine_id
  memory_mb mounts nodename processor product_(?:name|serial|uuid|version) python python_version selinux system
  system_(?:capabilities|vendor) user_(?:dir|gecos|gid|id|shell|uid)
  lo (?:eth|en|eno|ens|enp|wlan|wlp|bond|br|docker)[0-9][a-z0-9_]{0,12}
`);
