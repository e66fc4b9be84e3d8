import type { Random } from '../random.ts';

type Fields = Record<string, unknown>;

export interface Project {
  /** The host pattern to pass as `--limit`, or null to run on all hosts. */
  limit: string | null;
  /** The content of each YAML file, by its path. The playbook is site.yml and the inventory is hosts.yml. */
  files: Record<string, unknown>;
  /** The lines of ansible.cfg's `[defaults]`. */
  settings: string[];
}

/** The percentage of plays that have handlers, and of tasks that report a change. */
interface Percentages {
  handlers: number;
  changes: number;
}

const HOSTS = ['web1', 'web2', 'web10', 'db.example', 'Build Box'];

/** The one host that connects by ssh. The judge replaces ssh with a script that always fails. */
const UNREACHABLE_HOST = 'gone';

const DEEPEST_NESTING = 2;

/**
 * Generates a random playbook with its inventory, includes and roles. Task names are unique, except that includes and
 * handlers can share a name.
 */
export function generateProject(random: Random, percentages: Percentages = { handlers: 65, changes: 55 }): Project {
  return new Generator(random, percentages).project();
}

class Generator {
  private readonly hosts: string[];
  private readonly files: Project['files'] = {};
  private names = 0;
  private notifiable: string[] = [];
  private isFree = false;
  private readonly settings: string[] = [];
  private readonly rolesFolder: string;
  /** The current play's `vars`. An include with a templated name takes its file or role from these. */
  private variables: Record<string, string> = {};

  constructor(
    private readonly random: Random,
    private readonly percentages: Percentages,
  ) {
    this.hosts = HOSTS.slice(0, 2 + random.below(HOSTS.length - 1));
    if (random.chance(20)) this.hosts.splice(random.below(this.hosts.length), 0, UNREACHABLE_HOST);
    this.rolesFolder = random.chance(20) ? '.vendor' : 'roles';
    if (this.rolesFolder !== 'roles') this.settings.push(`roles_path = ${this.rolesFolder}`);
    for (const key of ['any_errors_fatal', 'force_handlers']) if (random.chance(8)) this.settings.push(`${key} = yes`);
  }

  project(): Project {
    const variablesOf = (host: string) => ({ ansible_connection: host === UNREACHABLE_HOST ? 'ssh' : 'local' });
    const hosts = Object.fromEntries(this.hosts.map((host) => [host, variablesOf(host)]));
    const group = () => ({ hosts: Object.fromEntries(this.someHosts().map((host) => [host, null])) });
    const children = { blue: group(), green: group(), both: { children: { blue: null, green: null } } };
    this.files['hosts.yml'] = { all: { hosts, children } };
    this.files['site.yml'] = this.several(3, () => this.play());
    return { limit: this.random.chance(10) ? 'both,web1' : null, files: this.files, settings: this.settings };
  }

  private play(): Fields {
    const { chance, pick } = this.random;
    const hosts = chance(65) ? 'all' : pick([this.someHosts(), 'blue', 'both', 'all:!green', 'web*', 'blue:web2']);
    const play: Fields = { name: this.name('play'), hosts, gather_facts: false };
    this.isFree = chance(8);
    if (this.isFree) play.strategy = 'free';
    if (chance(30)) play.serial = pick([1, 2, 2, [1, 3], '50%']);
    if (!this.isFree && chance(15)) play.any_errors_fatal = true;
    if (!this.isFree && chance(15)) play.max_fail_percentage = pick([0, 30, 50]);
    if (chance(8)) play.force_handlers = true;
    this.notifiable = [];
    play.vars = this.variables = {};
    play.handlers = chance(this.percentages.handlers) ? this.handlers() : [];
    if (chance(15)) play.pre_tasks = this.several(2, () => this.step(1));
    if (chance(25)) play.roles = this.several(2, () => this.role());
    play.tasks = this.several(5, () => this.step(0));
    if (chance(15)) play.post_tasks = this.several(2, () => this.step(1));
    return play;
  }

  /** Generates handlers from the last to the first, so that a handler notifies only handlers that run after it. */
  private handlers(role?: string): Fields[] {
    const { chance, pick } = this.random;
    const topic = this.name('topic');
    const own: string[] = [];
    const handlers = this.several(3, () => {
      const handler = chance(15) ? this.failure() : this.success();
      if (own.length > 0 && chance(20)) Object.assign(handler, { changed_when: true, notify: pick(own) });
      if (chance(25)) handler.listen = topic;
      // Real roles often have handlers with the same name, which only the `role : ` prefix tells apart.
      const isCommon = role !== undefined && own.length === 0 && !handler.listen;
      if (isCommon) handler.name = 'restart service';
      own.push(isCommon ? `${role} : restart service` : String(handler.name));
      this.notifiable.push(String(handler.listen ?? own.at(-1)));
      return handler;
    });
    return handlers.reverse();
  }

  private role(): string {
    const role = this.name('role').replace(' ', '_');
    if (this.random.chance(60)) this.files[`${this.rolesFolder}/${role}/handlers/main.yml`] = this.handlers(role);
    this.files[`${this.rolesFolder}/${role}/tasks/main.yml`] = this.several(3, () => this.step(DEEPEST_NESTING));
    return role;
  }

  private imported(depth: number): Fields {
    const file = `${this.name('import').replace(' ', '_')}.yml`;
    this.files[file] = this.several(2, () => this.step(depth));
    return this.random.chance(30) ? { import_tasks: file, when: this.onSomeHosts() } : { import_tasks: file };
  }

  private step(depth: number): Fields {
    const roll = this.random.below(100);
    const mayNest = depth < DEEPEST_NESTING;
    if (roll < 20 && mayNest) return this.block(depth + 1);
    if (roll < 30 && mayNest) return this.include(depth + 1);
    if (roll < 33 && mayNest) return this.imported(depth + 1);
    if (roll < 39) return this.meta();
    if (roll < 49 && this.hosts.includes(UNREACHABLE_HOST)) return this.connection();
    return this.withOptions(this.random.chance(depth > 0 ? 32 : 20) ? this.failure() : this.success());
  }

  private block(depth: number): Fields {
    const { chance } = this.random;
    const block: Fields = { block: this.several(3, () => this.step(depth)) };
    if (chance(70)) block.rescue = this.several(2, () => this.step(depth));
    if (chance(40)) block.always = this.several(2, () => this.step(depth));
    if (!this.isFree && chance(5)) block.any_errors_fatal = true;
    return block;
  }

  private include(depth: number): Fields {
    const { chance } = this.random;
    const name = this.name('include');
    const target = name.replace(' ', '_');
    const isRole = chance(45);
    if (chance(80)) {
      const path = isRole ? `${this.rolesFolder}/${target}/tasks/main.yml` : `${target}.yml`;
      this.files[path] = this.several(2, () => this.step(depth));
    }
    const written = chance(35) ? `{{ file_of_${target} }}` : target;
    this.variables[`file_of_${target}`] = target;
    const task: Fields = isRole ? { include_role: { name: written } } : { include_tasks: `${written}.yml` };
    if (chance(60)) task.name = name;
    if (chance(35)) task.when = this.onSomeHosts();
    return task;
  }

  private meta(): Fields {
    const action = this.random.pick(['flush_handlers', 'flush_handlers', 'end_host', 'end_play', 'clear_host_errors']);
    const task: Fields = { name: this.name('meta'), meta: action };
    if (action === 'end_host') task.when = this.onSomeHosts();
    return task;
  }

  /** A task that connects to its host, and so can be unreachable. `debug` and `fail` tasks never connect. */
  private connection(): Fields {
    return { name: this.name('connect'), raw: 'true', ignore_unreachable: this.random.chance(25) };
  }

  private success(): Fields {
    return { name: this.name('say'), debug: { msg: 'fine' } };
  }

  private failure(): Fields {
    const { chance } = this.random;
    const name = this.name('fail');
    const task: Fields = chance(80) ? { name, fail: { msg: `${name} broke` } } : { name, debug: { msg: '{{ nope }}' } };
    if (chance(80)) task.when = this.onSomeHosts();
    if (chance(30)) task.ignore_errors = true;
    return task;
  }

  private withOptions(task: Fields): Fields {
    const { chance, pick } = this.random;
    if (chance(15)) task.loop = ['a', 'b'];
    if (!this.isFree && chance(10)) task.run_once = true;
    if (!task.when && chance(20)) task.when = this.onSomeHosts();
    if (chance(this.percentages.changes)) task.changed_when = true;
    if (task.changed_when && this.notifiable.length > 0) task.notify = pick(this.notifiable);
    return task;
  }

  private onSomeHosts(): string {
    return `inventory_hostname in ${JSON.stringify(this.someHosts())}`;
  }

  private someHosts(): string[] {
    const hosts = this.hosts.filter(() => this.random.chance(35));
    return hosts.length > 0 ? hosts : [this.random.pick(this.hosts)];
  }

  private several<Item>(most: number, make: () => Item): Item[] {
    return Array.from({ length: 1 + this.random.below(most) }, make);
  }

  private name(kind: string): string {
    return `${kind} ${++this.names}`;
  }
}
