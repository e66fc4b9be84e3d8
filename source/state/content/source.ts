import { describePlace, type Place } from '../../project/places.ts';
import { plural } from '../../util/words.ts';
import { paragraph, sectionLedBy, type Node } from '../document/node.ts';

/** How many lines of a task's source are shown. More would push the result's fields too far down. */
const MOST_LINES = 16;
const MOST_CANDIDATES = 8;

const HOW_FOUND = { log: null, name: 'found by name', ara: 'as ARA stored it', why: null };

export const isUncertain = (places: readonly Place[]): boolean =>
  places.filter(({ foundBy }) => foundBy === 'name').length > 1;

/** The source lines of a place, numbered and without their common indentation. */
export function excerptText({ excerpt, line }: Place): string {
  if (!excerpt) return '';
  const { firstLine, lines } = excerpt;
  const shown = lines.slice(0, MOST_LINES);
  const indent = Math.min(...shown.filter((text) => text.trim() !== '').map((text) => text.search(/\S/)));
  const width = String(firstLine + shown.length - 1).length;
  const numbered = shown.map((text, index) => {
    const number = firstLine + index;
    const mark = number === line && index > 0 ? '>' : ' ';
    return `${String(number).padStart(width)}${mark}${text.slice(indent)}`;
  });
  const rest = lines.length - shown.length;
  return [...numbered, ...(rest > 0 ? [`[${plural(rest, 'more line')}]`] : [])].join('\n');
}

/** The Source section, which shows where a failed task is written. Empty if no place was found. */
export const sourceSection = (places: readonly Place[]): Node[] =>
  sectionLedBy('source', 'Source', sourceNodes(places));

function sourceNodes(places: readonly Place[]): Node[] {
  if (!isUncertain(places)) return places.flatMap(placeNodes);
  const candidates = places.filter(({ foundBy }) => foundBy === 'name');
  const rest = candidates.length - MOST_CANDIDATES;
  return [
    ...places.filter(({ foundBy }) => foundBy !== 'name').flatMap(placeNodes),
    paragraph(`${candidates.length} tasks have this name. Press v to choose one.`, 'key'),
    ...candidates.slice(0, MOST_CANDIDATES).map((place) => paragraph(describePlace(place), 'plain', 1)),
    ...(rest > 0 ? [paragraph(`and ${rest} more`, 'dim', 1)] : []),
  ];
}

function placeNodes(place: Place): Node[] {
  const heading = [describePlace(place), HOW_FOUND[place.foundBy], place.remark].filter(Boolean).join(' · ');
  if (!place.excerpt) return [paragraph(heading, 'key')];
  // Indent wrapped text, so that it does not start under the line numbers.
  const hang = `${place.excerpt.firstLine + MOST_LINES}   `.length;
  return [paragraph(heading, 'key'), { ...paragraph(excerptText(place)), hang }];
}
