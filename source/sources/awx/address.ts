import { isAddress, withoutCredentials } from '../http/address.ts';
import { KINDS, WORKFLOW, type Kind } from './kinds.ts';

/** What an address of AWX or AAP points at. */
export interface Page {
  /** The path prefix of both the UI and the API. It is usually empty. */
  base: string;
  /** The API's root path. Null unless the address is itself one of the API's. */
  apiRoot: string | null;
  /** Whether this is a page of the gateway of AAP 2.5. Its addresses have not been checked against AAP itself. */
  isGateway: boolean;
  /** The kind of job or template. Null if the address does not say, so that the server has to be asked. */
  kind: Kind | null;
  id: number;
}

const API = /^((.*?)\/api(?:\/[\w-]+)?\/v2\/)(\w+)\/(\d+)(?:\/|$)/;
const UI = /^(.*?)(\/ui_next|\/execution)?\/(jobs|templates|workflows)(?:\/([a-z_-]+))?\/(\d+)(?:\/|$)/;

/** Parses the address of a job, a workflow or a template. Returns undefined for any other address. */
export function parsePage(target: string): Page | undefined {
  const shown = withoutCredentials(target);
  if (!isAddress(shown) || !URL.canParse(shown)) return undefined;
  const { pathname, hash } = new URL(shown);
  // The old UI keeps its whole route in the fragment.
  const route = hash.startsWith('#/') ? pathname.replace(/\/+$/, '') + hash.slice(1).replace(/\?.*/, '') : pathname;
  return parseApiPage(route) ?? parseUiPage(route, hash.startsWith('#/'));
}

function parseApiPage(route: string): Page | undefined {
  const [, apiRoot = '', base = '', collection, id] = API.exec(route) ?? [];
  const kind = KINDS.find((each) => each.collection === collection);
  if (!kind && collection !== 'unified_jobs') return undefined;
  return { base, apiRoot, isGateway: false, kind: kind ?? null, id: Number(id) };
}

function parseUiPage(route: string, isOldUi: boolean): Page | undefined {
  const [, base = '', ui, section, word, id] = UI.exec(route) ?? [];
  // Many services have /jobs/42. Only AWX's old UI leaves out the kind of job.
  if (word === undefined && !isOldUi) return undefined;
  const kind = section === 'workflows' ? WORKFLOW : KINDS.find(({ words }) => words.includes(word ?? ''));
  if (!kind && (section !== 'jobs' || word !== undefined)) return undefined;
  return { base, apiRoot: null, isGateway: ui === '/execution', kind: kind ?? null, id: Number(id) };
}
