import type { Project } from '../../project/project.ts';
import {
  describeSetting,
  describeUnseen,
  describeWritten,
  introduceOrigins,
  type Why,
} from '../../project/variables/why.ts';
import { paragraph, sectionLedBy, type Node } from '../document/node.ts';
import { plain } from '../../util/sentence.ts';

const MOST_PLACES = 6;

/** The Why section: a skipped task's conditions, and where the variables behind a skip or a failure are set. */
export function whySection(project: Project, why: Why, host: string): Node[] {
  const conditions = why.conditions.flatMap((each) => [
    paragraph(`when: ${each.text}`, 'plain'),
    paragraph(describeWritten(project, each) + (each.on === 'task' ? '' : `, inherited from its ${each.on}`), 'key', 1),
  ]);
  const variables = why.variables.flatMap((origins) => {
    const places = [...origins.places, ...origins.elsewhere, ...(origins.near ? [origins.near] : [])];
    const rest = places.length - MOST_PLACES;
    return [
      paragraph(plain(introduceOrigins(origins, host)), 'plain'),
      ...places.slice(0, MOST_PLACES).map((place) => paragraph(describeSetting(project, place), 'key', 1)),
      ...(rest > 0 ? [paragraph(`and ${rest} more`, 'dim', 1)] : []),
    ];
  });
  const unseen = describeUnseen(why);
  const nodes = [...conditions, ...variables, ...(unseen === null ? [] : [paragraph(plain(unseen), 'dim')])];
  return sectionLedBy('why', 'Why', nodes);
}
