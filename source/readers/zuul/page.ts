import { Refusal } from '../../util/limits.ts';
import type { PlaceFormat } from '../format.ts';

/** A build keeps its logs on another server, and playbill contacts only the one that it was given. */
export const zuulPage: PlaceFormat = {
  recognises: (target) => /^https?:\/\/.*\/(?:build\/[\da-f]{32}\b|job-output\.(?:json|txt))/i.test(target),

  async read() {
    throw new Refusal("is Zuul's; download the build's job-output.json or job-output.txt, or pipe it in from curl");
  },
};
