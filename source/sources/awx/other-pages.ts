import { UserError } from '../../util/limits.ts';
import type { Source } from '../source.ts';
import { isAddress } from '../http/address.ts';

/** Matches any route of the old UI, any address of the API, and the sections of the new UI and of AAP's gateway. */
const ROUTE =
  /#\/|\/api\/(?:v2|controller|gateway)(?:\/|$)|\/(?:ui_next|execution)(?:\/|$)|^\/(?:overview|jobs|templates|schedules|projects|infrastructure|access|administration|settings)(?:\/|$)/;

/** Refuses AWX's other pages with advice. Without this source they would go to ARA, which accepts any address. */
export const awxOtherPages: Source = {
  recognises(target) {
    if (!isAddress(target) || !URL.canParse(target)) return false;
    const { pathname, hash } = new URL(target);
    return ROUTE.test(pathname + hash);
  },

  async read() {
    throw new UserError(
      'is not the page of a job, a workflow or a template on AWX; open one of those, and give its address',
    );
  },
};
