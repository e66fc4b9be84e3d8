import type { ReactNode } from 'react';
import { describePlace, type Place } from '../../project/places.ts';
import { excerptText, isUncertain } from '../../state/content/source.ts';
import type { PlacesView } from '../../state/state.ts';
import { WithAside } from '../parts/labels.tsx';
import { Table } from '../parts/table.tsx';

const hasReasons = (places: readonly Place[]) => places.some(({ foundBy }) => foundBy === 'why');

function titleOf(places: readonly Place[]): string {
  if (hasReasons(places)) return 'Edit the task, or a variable that it uses';
  return isUncertain(places)
    ? 'Several tasks have this name; choose the one to edit'
    : 'The failure involves several files; choose the one to edit';
}

function asideOf({ foundBy, remark }: Place, places: readonly Place[]): string {
  if (foundBy === 'why') return `  ${remark}`;
  if (foundBy === 'name' && !(hasReasons(places) && !isUncertain(places))) return '  found by name';
  return hasReasons(places) ? '  the task' : '';
}

/** What `v` offers when there is more than one place to edit. */
export function Places({ view }: { view: PlacesView }): ReactNode {
  return (
    <Table
      view={view}
      title={titleOf(view.places)}
      rows={view.places}
      textOf={describePlace}
      renderRow={(place, width) => (
        <WithAside text={describePlace(place)} aside={asideOf(place, view.places)} width={width} />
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
