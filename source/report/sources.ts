import { describePlace, findPlaces, type Place } from '../project/places.ts';
import type { Project } from '../project/project.ts';
import {
  describeSetting,
  describeUnseen,
  describeWritten,
  findWhy,
  introduceOrigins,
} from '../project/variables/why.ts';
import { hostLabel } from '../store/run.ts';
import type { Location } from '../store/task.ts';
import { someOf } from '../util/words.ts';
import { item, type Draft, type ReportContent, type Words } from './content.ts';

const MOST_CANDIDATES = 5;
const MOST_SETTINGS = 6;

/** Fills in a draft's placeholders from the project. A report names files, and never includes their text. */
export async function withSources(draft: Draft, project: Project, showsAll: boolean): Promise<ReportContent> {
  const parts: ReportContent = [];
  for (const part of draft) {
    if (part.kind === 'why') parts.push(...(await whyContent(await project.of(part.of.task.run), part.of, showsAll)));
    else if (part.kind !== 'source') parts.push(part);
    else
      for (const words of describe(await findPlaces(project, part.of), showsAll)) parts.push({ kind: 'item', words });
  }
  return parts;
}

function describe(places: Place[], showsAll: boolean): Words[] {
  const lines = places
    .filter(({ foundBy }) => foundBy !== 'name')
    .map((place): Words => [
      'Source: ',
      { name: describePlace(place) },
      ...(place.path && place.remark ? ['; ', { name: place.remark }] : []),
    ]);
  const byName = places.filter(({ foundBy }) => foundBy === 'name');
  if (byName.length === 0) return lines;
  const label = byName.length > 1 ? `Source, one of ${byName.length} found by name: ` : 'Source, found by name: ';
  const names = someOf(byName.map(describePlace), showsAll ? Infinity : MOST_CANDIDATES);
  const remark = byName[0]?.remark;
  return [...lines, [label, { name: names }, ...(remark ? ['; ', { name: remark }] : [])]];
}

async function whyContent(project: Project, location: Location, showsAll: boolean): Promise<ReportContent> {
  const why = await findWhy(project, location);
  if (!why) return [];
  const host = hostLabel(location.task.run.hostName(location.entry));
  const conditions = new Set(
    why.conditions.map(
      (each) => describeWritten(project, each) + (each.on === 'task' ? '' : ` (inherited from its ${each.on})`),
    ),
  );
  const variables = why.variables.map((origins) => {
    const places = [...origins.places, ...origins.elsewhere].map((place) => describeSetting(project, place));
    const listed = places.length > 0 ? [' ', { name: someOf(places, showsAll ? Infinity : MOST_SETTINGS) }] : [];
    return item(...introduceOrigins(origins, host), ...listed);
  });
  const unseen = describeUnseen(why);
  return [
    ...(conditions.size > 0 ? [item("The task's conditions are at: ", { name: [...conditions].join(', ') })] : []),
    ...variables,
    ...(unseen === null ? [] : [item(...unseen)]),
  ];
}
