// MOVE-CALLERS
export { consult } from '../consult.ts';
