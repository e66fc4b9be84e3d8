import { existsSync, statSync } from 'node:fs';
import { inflateSync } from 'node:zlib';
import type { Database, SqlValue } from 'sql.js';
import { readWhole, type Input } from '../../input/input.ts';
import type { Json, JsonObject } from '../../util/json-value.ts';
import { LIMITS, messageOf, UserError } from '../../util/limits.ts';
import { parseJson } from '../../util/json.ts';
import { unpackBundled } from '../../util/packed.ts';
import type { Format } from '../format.ts';
import type { Archive, Table } from './archive.ts';
import { readArchive } from './playbook.ts';

/** The build puts sql.js's WebAssembly here, deflated and in base 64. Without the build, sql.js finds its own file. */
declare const SQL_WASM: string | undefined;

const QUERIES: Record<Table, string> = {
  plays: 'SELECT id, name, started FROM plays WHERE playbook_id = ?',
  files: 'SELECT id, path FROM files WHERE playbook_id = ?',
  hosts: 'SELECT id, name, ok, changed, failed, skipped, unreachable FROM hosts WHERE playbook_id = ?',
  tasks: `SELECT tasks.*, play_id AS play, files.path FROM tasks LEFT JOIN files ON files.id = file_id
    WHERE tasks.playbook_id = ?`,
  results: `SELECT id, status, changed, ignore_errors, started, ended, host_id AS host, task_id AS task FROM results
    WHERE playbook_id = ?`,
};

/** ARA's SQLite database. It is read into memory, so nothing is locked, changed or left beside the file. */
export const araDatabase: Format<Buffer, Input> = {
  recognises: (head) => head.toString('latin1', 0, 16) === 'SQLite format 3\0',

  async read({ name, chunks }, reading) {
    const content = await readWhole(chunks, LIMITS.databaseBytes);
    const { default: start } = await import('sql.js');
    const wasm = typeof SQL_WASM === 'string' ? { wasmBinary: Uint8Array.from(unpackBundled(SQL_WASM)).buffer } : {};
    const runs = await readArchive(new Tables(new (await start(wasm)).Database(content)), name, reading);
    if (runs.length === 0) throw new UserError('ARA has recorded no playbooks');
    if (existsSync(`${name}-wal`) && statSync(`${name}-wal`).size > 0) {
      for (const run of runs)
        run.addCaveat('The newest records may be missing: they are still in the -wal file beside the database.');
    }
  },
};

class Tables implements Archive {
  constructor(private readonly database: Database) {}

  async playbooks(): Promise<JsonObject[]> {
    const labels = 'SELECT name FROM labels JOIN playbooks_labels ON labels.id = label_id WHERE playbook_id = ?';
    return this.select('SELECT * FROM playbooks').map((row) => ({
      ...row,
      labels: this.select(labels, Number(row.id)),
    }));
  }

  async rows(table: Table, playbook: number): Promise<JsonObject[]> {
    const rows = this.select(QUERIES[table], playbook);
    // ARA records delegates only from version 1.5.7.
    if (
      table !== 'results' ||
      this.select("SELECT 1 FROM sqlite_master WHERE name = 'results_delegated_to'").length === 0
    )
      return rows;
    const links = this.select(
      'SELECT result_id, d.host_id FROM results_delegated_to d JOIN results r ON r.id = result_id WHERE playbook_id = ?',
      playbook,
    );
    const delegates = new Map(links.toReversed().map((link) => [link.result_id, link.host_id ?? null]));
    return rows.map((row) => ({ ...row, delegated_to: [delegates.get(row.id) ?? null] }));
  }

  async result(id: number): Promise<JsonObject> {
    return this.select('SELECT content FROM results WHERE id = ?', id)[0] ?? {};
  }

  async fileText(id: number): Promise<string | null> {
    const query = 'SELECT contents FROM file_contents c JOIN files f ON f.content_id = c.id WHERE f.id = ?';
    const contents = this.database.exec(query, [id])[0]?.values[0]?.[0];
    return contents instanceof Uint8Array ? inflate(contents) : null;
  }

  private select(query: string, ...parameters: number[]): JsonObject[] {
    try {
      const [{ columns, values } = { columns: [], values: [] }] = this.database.exec(query, parameters);
      return values.map((row) =>
        Object.fromEntries(columns.map((column, index) => [column, decode(row[index] ?? null)])),
      );
    } catch (error) {
      throw new UserError(`is an SQLite database, but not a readable one of ARA's (${messageOf(error)})`);
    }
  }
}

const inflate = (blob: Uint8Array) => inflateSync(blob, { maxOutputLength: LIMITS.documentBytes }).toString();

/** Decodes a column. All of ARA's blobs are compressed, and all but the contents of files are JSON. */
function decode(value: SqlValue): Json {
  return value instanceof Uint8Array ? parseJson(inflate(value)) : value;
}
