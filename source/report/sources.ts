import { describePlace, findPlaces, type Place } from '../diagnosis/project/places.ts';
import type { Project } from '../diagnosis/project/project.ts';
import { someOf } from '../util/words.ts';
import type { Draft, Outline, Words } from './outline.ts';

const MOST_CANDIDATES = 5;

/** Looks up each source that a draft asks for. A report names files, and never has their text. */
export async function withSources(draft: Draft, project: Project, showsAll: boolean): Promise<Outline> {
  const parts: Outline = [];
  for (const part of draft) {
    if (part.kind !== 'source') parts.push(part);
    else
      for (const words of describe(await findPlaces(project, part.of), showsAll)) parts.push({ kind: 'item', words });
  }
  return parts;
}

function describe(places: Place[], showsAll: boolean): Words[] {
  const lines = places
    .filter(({ foundBy }) => foundBy !== 'name')
    .map((place): Words => ['Source: ', { name: describePlace(place) }]);
  const byName = places.filter(({ foundBy }) => foundBy === 'name');
  if (byName.length === 0) return lines;
  const label = byName.length > 1 ? `Source, one of ${byName.length} found by name: ` : 'Source, found by name: ';
  const names = someOf(byName.map(describePlace), showsAll ? Infinity : MOST_CANDIDATES);
  const remark = byName[0]?.remark;
  return [...lines, [label, { name: names }, ...(remark ? ['; ', { name: remark }] : [])]];
}
