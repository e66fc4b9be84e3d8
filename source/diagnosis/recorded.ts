// MOVE-CALLERS: this file goes once its callers ask `endingOf`.
import type { Run } from '../store/run.ts';
import { endingOf } from './ending/ending.ts';

export const showsItsEnd = (run: Run) => endingOf(run).isOver();
export const knowsItsPlaybook = (run: Run) => endingOf(run).playsNotStarted() !== null;
