import type { Random } from '../random.ts';

type Fields = Record<string, unknown>;

export interface Project {
  hosts: string[];
  /** The content of each YAML file, by its path. The playbook is site.yml and the inventory is hosts.yml. */
  files: Record<string, unknown>;
}

const HOSTS = ['web1', 'web2', 'web10', 'db.example', 'Build Box'];

/** Its connection is ssh, and the stand-in for ssh always fails. */
const UNREACHABLE_HOST = 'gone';

const DEEPEST_NESTING = 2;

/** A random playbook with its inventory, includes and roles. Every task has a name of its own. */
export function generateProject(random: Random): Project {
  return new Generator(random).project();
}

class Generator {
  private readonly hosts: string[];
  private readonly files: Project['files'] = {};
  private names = 0;
  private handlers: string[] = [];
  private isFree = false;

  constructor(private readonly random: Random) {
    this.hosts = HOSTS.slice(0, 2 + random.below(HOSTS.length - 1));
    if (random.chance(20)) this.hosts.splice(random.below(this.hosts.length), 0, UNREACHABLE_HOST);
  }

  project(): Project {
    const variablesOf = (host: string) => ({ ansible_connection: host === UNREACHABLE_HOST ? 'ssh' : 'local' });
    const hosts = Object.fromEntries(this.hosts.map((host) => [host, variablesOf(host)]));
    this.files['hosts.yml'] = { all: { hosts } };
    this.files['site.yml'] = this.several(3, () => this.play());
    return { hosts: this.hosts, files: this.files };
  }

  private play(): Fields {
    const { chance, pick } = this.random;
    const play: Fields = { name: this.name('play'), hosts: chance(75) ? 'all' : this.someHosts(), gather_facts: false };
    this.isFree = chance(8);
    if (this.isFree) play.strategy = 'free';
    if (chance(30)) play.serial = pick([1, 2, 2, [1, 3], '50%']);
    if (!this.isFree && chance(15)) play.any_errors_fatal = true;
    if (!this.isFree && chance(15)) play.max_fail_percentage = pick([0, 30, 50]);
    if (chance(8)) play.force_handlers = true;
    const handlers = chance(40) ? this.several(2, () => (chance(20) ? this.failure() : this.success())) : [];
    this.handlers = handlers.map((handler) => String(handler.name));
    return { ...play, tasks: this.several(5, () => this.step(0)), handlers };
  }

  private step(depth: number): Fields {
    const roll = this.random.below(100);
    const mayNest = depth < DEEPEST_NESTING;
    if (roll < 20 && mayNest) return this.block(depth + 1);
    if (roll < 30 && mayNest) return this.include(depth + 1);
    if (roll < 36) return this.meta();
    if (roll < 46 && this.hosts.includes(UNREACHABLE_HOST)) return this.connection();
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
      const path = isRole ? `roles/${target}/tasks/main.yml` : `${target}.yml`;
      this.files[path] = this.several(2, () => this.step(depth));
    }
    const task: Fields = isRole ? { name, include_role: { name: target } } : { name, include_tasks: `${target}.yml` };
    if (chance(35)) task.when = this.onSomeHosts();
    return task;
  }

  private meta(): Fields {
    const action = this.random.pick(['flush_handlers', 'flush_handlers', 'end_host', 'end_play', 'clear_host_errors']);
    const task: Fields = { name: this.name('meta'), meta: action };
    if (action === 'end_host') task.when = this.onSomeHosts();
    return task;
  }

  /** The only task that connects, since debug and fail do not. */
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
    if (chance(40)) task.changed_when = true;
    if (task.changed_when && this.handlers.length > 0) task.notify = pick(this.handlers);
    return task;
  }

  private onSomeHosts(): string {
    return `inventory_hostname in ${JSON.stringify(this.someHosts())}`;
  }

  private someHosts(): string[] {
    const hosts = this.hosts.filter(() => this.random.chance(35));
    return hosts.length > 0 ? hosts : [this.random.pick(this.hosts)];
  }

  private several(most: number, make: () => Fields): Fields[] {
    return Array.from({ length: 1 + this.random.below(most) }, make);
  }

  private name(kind: string): string {
    return `${kind} ${++this.names}`;
  }
}
