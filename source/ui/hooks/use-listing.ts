import { whyEmpty } from '../../analysis/outcome-words.ts';
import { listingOf, scopeOf } from '../../state/selectors.ts';
import type { Listing, TableView } from '../../state/state.ts';
import { describeProgress } from '../parts/labels.tsx';
import { useExplorer } from './use-explorer.ts';

/** The rows of a table, null until they are whole, and what to say if it has none. `nothing` is for a table that is empty. */
export function useListing(view: TableView, nothing: string): { listing: Listing | null; empty: string } {
  const state = useExplorer();
  const listing = listingOf(state, view);
  if (listing && listing.revision !== null) return { listing, empty: whyEmpty(scopeOf(state), nothing) };
  return { listing: null, empty: `Reading the results… ${describeProgress(listing?.progress ?? null)}` };
}
