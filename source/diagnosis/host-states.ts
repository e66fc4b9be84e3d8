// MOVE-CALLERS: this file goes once its callers ask `endingOf`.
import type { Run } from '../store/run.ts';
import { endingOf } from './ending/ending.ts';

export { HOST_STATES, type HostState, type MissedPlay, type Standing } from './ending/ending.ts';
export const hostStandings = (run: Run) => endingOf(run).hosts();
export const mayHaveUnseenHosts = (run: Run) => endingOf(run).mayHaveUnseenHosts();
export const unstartedPlays = (run: Run) => endingOf(run).playsNotStarted() ?? [];
export const unnamedHosts = (run: Run) => ({ outsideLimit: endingOf(run).hostsOutsideLimit() });
