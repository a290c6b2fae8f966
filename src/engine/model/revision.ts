import type { Project } from '../resolve/project';

/** Grows whenever a file comes, goes or changes, or its results do. What assets hold is not followed. */
export const revisionOf = (project: Project): number => project.revision + project.workspace.listingRevision;
