// MOVE-CALLERS: this file goes once its callers ask `endingOf`.
import type { Run } from '../store/run.ts';
import { endingOf } from './ending/ending.ts';

export const unfinishedHosts = (run: Run) => endingOf(run).unfinishedHosts();
export const retryHosts = (run: Run) => endingOf(run).retryHosts();
export const wasCutShort = (run: Run) => endingOf(run).wasCutShort();
export const isAborted = (run: Run) => unfinishedHosts(run).some(({ isCertain }) => isCertain);
