import { findPlaces, storedPlace, type Locatable, type Place } from '../../diagnosis/project/places.ts';
import type { Project } from '../../diagnosis/project/project.ts';
import { sourceNodes } from '../content/source.ts';
import type { Job } from './job.ts';

// The work that reads the user's project. None of it starts until something needs it.

/** The source under each cause in the result pane. It comes after the result, which does not wait for it. */
export const loadSources: Job = ({ project, result: { document }, edits }) => {
  const causes = document.roots.flatMap(({ id, sourceOf }) => (sourceOf ? [{ id, sourceOf }] : []));
  if (causes.length === 0) return null;
  return {
    key: [document.roots[0], edits],
    async run(report) {
      for (const { id, sourceOf } of causes) {
        const nodes = sourceNodes(await placesToShow(project, sourceOf));
        if (nodes.length > 0 || edits > 0) report({ type: 'sourceFound', below: id, nodes });
      }
    },
  };
};

async function placesToShow(project: Project, subject: Locatable): Promise<Place[]> {
  const stored = 'entry' in subject ? await storedPlace(project, subject.task).catch(() => null) : null;
  return stored ? [stored] : findPlaces(project, subject);
}

/** For `v`. */
export const findPlacesToEdit: Job = ({ project, toEdit }) => {
  if (!toEdit) return null;
  return {
    key: [toEdit],
    async run(report) {
      // The files may have been changed in another window.
      project.forget();
      let places: Place[] = [];
      for (const subject of toEdit) if (places.length === 0) places = await findPlaces(project, subject);
      report({ type: 'placesFound', places });
    },
  };
};
