import { liveProfile, manifestOf } from '../knowledge/profile';
import type { Resource } from './resource';

export const PROJECT_RESOURCES: Resource[] = [
  {
    uri: 'cwtools://project/profile',
    name: 'Project profile',
    description: "The mod's game, folders, languages and names, as they are now",
    read: async (context) => ({ status: 'ready', ...(await liveProfile(context)) }),
  },
  {
    uri: 'cwtools://project/knowledge-manifest',
    name: 'Knowledge manifest',
    description: 'What query_project_knowledge answers from: domains and counts, as they are now',
    read: async (context) => manifestOf(context, await liveProfile(context)),
  },
];
