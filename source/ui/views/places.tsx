import type { ReactNode } from 'react';
import { describePlace } from '../../diagnosis/project/places.ts';
import { excerptText, isUncertain } from '../../state/content/source.ts';
import type { PlacesView } from '../../state/state.ts';
import { WithAside } from '../parts/labels.tsx';
import { Table } from '../parts/table.tsx';

/** What `v` offers when there is more than one place to edit. */
export function Places({ view }: { view: PlacesView }): ReactNode {
  return (
    <Table
      view={view}
      title={isUncertain(view.places) ? 'Several tasks have this name' : 'The failure is in several files'}
      rows={view.places}
      renderRow={(place, width) => (
        <WithAside
          text={describePlace(place)}
          aside={place.foundBy === 'name' ? '  found by name' : ''}
          width={width}
        />
      )}
      empty=""
      openLabel="edit"
      onOpen={(place) => [{ type: 'closeView' }, { type: 'editPlace', place }]}
      targetOf={(place) => ({ location: null, copy: { text: describePlace(place), what: 'the place' } })}
      detailsOf={(place) => [{ text: excerptText(place), tone: 'plain' }]}
      detailShare={0.5}
    />
  );
}
