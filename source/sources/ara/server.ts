import { asNumber, asObject, asString, type JsonObject } from '../../util/json-value.ts';
import { LIMITS, UserError, refuseBeyond } from '../../util/limits.ts';
import type { Source } from '../source.ts';
import { isAddress, parseAddress } from '../http/address.ts';
import type { Client } from '../http/client.ts';
import { unexpectedReply } from '../http/faults.ts';
import type { Archive, Table } from '../../formats/ara/archive.ts';
import { readArchive } from '../../formats/ara/playbook.ts';
import { araService } from './service.ts';

const PAGE_SIZE = 250;

/** Splits a path into ARA's root, which may be below the server's, and an optional table and id. */
const PAGE =
  /^(.*?)(?:\/api(?:\/v1)?)?(?:\/(playbooks|plays|tasks|results|hosts|latesthosts|files|records)(?:\/(\d+)|\/index)?(?:\.html)?|\/index\.html)?\/*$/;

/** The source for an ARA server. ARA can be served at any path, so this takes every address that others leave. */
export const araServer: Source = {
  recognises: isAddress,

  async read(target, reading) {
    const address = parseAddress(target);
    const [, root = '', table, digits] = PAGE.exec(address.pathname) ?? [];
    // The HTTP library is slow to load, so it is imported only when an address is opened.
    const { Client } = await import('../http/client.ts');
    const server = new Server(new Client(address, araService(address)), `${root}/api/v1`);
    const only = table && digits ? await server.locate(table, Number(digits)) : undefined;
    const runs = await readArchive(server, address.host + root, reading, only);
    if (runs.length === 0) throw new UserError('ARA has recorded no playbooks');
  },
};

const notAra = () => unexpectedReply('ARA');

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

  /** The playbook that a page is about. */
  async locate(table: string, id: number): Promise<{ playbook: number; result?: number }> {
    if (table === 'playbooks') return { playbook: id };
    const row = await this.client.get(`${this.api}/${table}/${id}`);
    const playbook = asNumber(asObject(row.playbook).id);
    if (playbook === null) throw notAra();
    return { playbook, result: table === 'results' ? id : undefined };
  }

  private async list(table: string, filter: string): Promise<JsonObject[]> {
    const byId = new Map<unknown, JsonObject>();
    for await (const { rows } of this.client.pages(`${this.api}/${table}`, `?order=id&limit=${PAGE_SIZE}${filter}`)) {
      const before = byId.size;
      for (const row of rows) byId.set(row.id, row);
      if (rows.length > 0 && byId.size === before) throw new UserError(`its pages of ${table} go in a circle`);
      refuseBeyond(byId.size, LIMITS.tasks, `${table} in ARA`);
    }
    return [...byId.values()];
  }
}
