import { asObject, asObjects, asString, type JsonObject } from '../../util/json-value.ts';
import { LIMITS, UserError, refuseBeyond } from '../../util/limits.ts';
import type { Client } from '../http/client.ts';
import { NoSuchPage, unexpectedReply } from '../http/faults.ts';
import { setting } from '../http/service.ts';
import type { Page } from './address.ts';
import { kindOfType, type Kind } from './kinds.ts';

/** The largest page size that AWX allows. */
const PAGE_SIZE = 200;

/** Identifies one job, workflow or template on the server. */
export interface Ref {
  kind: Kind;
  id: number;
}

/** The requests that playbill makes of AWX. */
export class Api {
  private constructor(
    private readonly client: Client,
    private readonly root: string,
  ) {}

  static async of(client: Client, page: Page): Promise<Api> {
    return new Api(client, page.apiRoot ?? (await findRoot(client, page)));
  }

  /** Asks what kind of job has this id. Jobs of all kinds share one series of ids. */
  async kindOf(id: number): Promise<Kind> {
    const [job] = asObjects((await this.client.get(`${this.root}unified_jobs/?id=${id}`)).results);
    const kind = kindOfType(job?.type);
    if (!kind) throw new UserError(`AWX has no job ${id} that this login may see`);
    return kind;
  }

  async job(ref: Ref): Promise<JsonObject> {
    const job = await this.client.get(this.pathOf(ref));
    if (typeof job.status !== 'string') throw unexpectedReply('AWX');
    return job;
  }

  /** A job's events whose `counter` is above `after`, a page at a time. */
  events(ref: Ref, after: number): ReturnType<Client['pages']> {
    const query = `?order_by=counter&counter__gt=${after}&page_size=${PAGE_SIZE}&no_truncate=1`;
    return this.client.pages(this.listOf(ref), query);
  }

  /** All that a job has printed. */
  stdout(ref: Ref): Promise<string> {
    return this.client.getText(`${this.pathOf(ref)}stdout/?format=ansi_download`);
  }

  async nodes(workflow: Ref): Promise<JsonObject[]> {
    const nodes = [];
    for await (const { rows } of this.client.pages(this.listOf(workflow), `?order_by=id&page_size=${PAGE_SIZE}`)) {
      nodes.push(...rows);
      refuseBeyond(nodes.length, LIMITS.runs, 'nodes in a workflow');
    }
    return nodes;
  }

  /** A template's latest jobs, the oldest of them first, and how many it has in all. */
  async recentJobs(template: Ref, most: number): Promise<{ jobs: JsonObject[]; count: number }> {
    const page = await this.client.get(`${this.listOf(template)}?order_by=-id&page_size=${most}`);
    if (!Array.isArray(page.results)) throw unexpectedReply('AWX');
    const jobs = asObjects(page.results).sort((a, b) => Number(a.id) - Number(b.id));
    return { jobs, count: Number(page.count) };
  }

  private pathOf({ kind, id }: Ref): string {
    return `${this.root}${kind.collection}/${id}/`;
  }

  private listOf(ref: Ref): string {
    return `${this.pathOf(ref)}${ref.kind.list}/`;
  }
}

/**
 * Finds the API's root path. AWX gives it at /api/. The gateway of AAP 2.5 lists its services there instead, and one of
 * them is the controller.
 */
async function findRoot(client: Client, { base, isGateway }: Page): Promise<string> {
  const prefix = setting('AWXKIT_API_BASE_PATH', 'CONTROLLER_OPTIONAL_API_URLPATTERN_PREFIX');
  if (prefix) return `/${prefix.value}/v2/`.replace(/\/+/g, '/');
  const index = await client.get(`${base}/api/`).catch((error: unknown): JsonObject => {
    if (error instanceof NoSuchPage) return {};
    throw error;
  });
  const controller = asString(asObject(index.apis).controller);
  const named = controller ? `${controller}v2/` : asString(index.current_version);
  if (!named || !/^\/[\w-][\w/-]*\/$/.test(named)) return `${base}/api/${isGateway ? 'controller/' : ''}v2/`;
  // A proxy that serves AWX below a path of its own does not rewrite the reply.
  return named.startsWith(`${base}/`) ? named : base + named;
}
