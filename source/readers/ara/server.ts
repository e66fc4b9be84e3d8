import { asNumber, asObject, asObjects, asString, type JsonObject } from '../../util/json-value.ts';
import { LIMITS, Refusal, refuseBeyond } from '../../util/limits.ts';
import type { PlaceFormat } from '../format.ts';
import type { Archive, Table } from './archive.ts';
import { Client, notAra } from './client.ts';
import { readArchive } from './playbook.ts';

const PAGE_SIZE = 250;

/** The root of ARA, which may be below the server's, then perhaps one playbook's or one result's page. */
const PAGE = /^(.*?)(?:\/api(?:\/v1)?)?(?:\/(playbooks|results)(?:\/(\d+)(?:\.html)?)?|\/index\.html)?\/*$/;

/** An address as it may be shown: without a user name and password. */
export const withoutCredentials = (target: string): string => target.replace(/^(https?:\/\/)[^/]*@/i, '$1');

export const araServer: PlaceFormat = {
  recognises: (target) => /^https?:\/\//i.test(target),

  async read(target, reading) {
    if (!URL.canParse(target)) throw new Refusal('is not a valid address');
    const address = new URL(target);
    const [, root = '', kind, digits] = PAGE.exec(address.pathname) ?? [];
    const server = new Server(new Client(address), `${root}/api/v1`);
    const id = Number(digits);
    let only;
    if (digits && kind === 'playbooks') only = { playbook: id };
    if (digits && kind === 'results')
      only = { playbook: asNumber(asObject((await server.result(id)).playbook).id) ?? 0, result: id };
    const runs = await readArchive(server, address.host + root, reading, only);
    if (runs.length === 0) throw new Refusal('ARA has recorded no playbooks');
  },
};

class Server implements Archive {
  constructor(
    private readonly client: Client,
    private readonly api: string,
  ) {}

  async playbooks(id?: number): Promise<JsonObject[]> {
    const rows =
      id === undefined ? await this.list('playbooks', '') : [await this.client.get(`${this.api}/playbooks/${id}`)];
    if (!rows.every((row) => 'ansible_version' in row)) throw notAra();
    return rows;
  }

  rows(table: Table, playbook: number): Promise<JsonObject[]> {
    return this.list(table, `&playbook=${playbook}`);
  }

  async result(id: number): Promise<JsonObject> {
    const result = await this.client.get(`${this.api}/results/${id}`);
    if (!('content' in result)) throw notAra();
    return result;
  }

  async fileText(id: number): Promise<string | null> {
    return asString((await this.client.get(`${this.api}/files/${id}`)).content);
  }

  private async list(table: string, filter: string): Promise<JsonObject[]> {
    const rows = new Map<unknown, JsonObject>();
    for (let query = `?order=id&limit=${PAGE_SIZE}${filter}`; ;) {
      const page = await this.client.get(`${this.api}/${table}${query}`);
      if (!Array.isArray(page.results)) throw notAra();
      const before = rows.size;
      for (const row of asObjects(page.results)) rows.set(row.id, row);
      refuseBeyond(rows.size, LIMITS.tasks, `${table} in ARA`);
      const next = asString(page.next);
      if (!next) return [...rows.values()];
      if (rows.size === before) throw new Refusal(`its pages of ${table} go in a circle`);
      // Behind a proxy ARA names an origin of its own here, so only the query is taken.
      query = new URL(next, 'http://unused').search;
    }
  }
}
