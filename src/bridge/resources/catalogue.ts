import { projectRefusal } from '../calls/gate';
import { LIMITS } from '../limits';
import { onceLoaded } from '../calls/loading';
import type { ListedResource, ResourceResult } from '../calls/service';
import { shrink } from '../shrink';
import { failure } from '../calls/envelope';
import { type ToolContext, ToolError } from '../calls/tool';
import { suggest } from '../calls/wording';
import { KNOWLEDGE } from './knowledge';
import { PROJECT_RESOURCES } from './project';
import type { Resource } from './resource';
import { SKILL_CATALOGUE, SKILL_PREFIX, skillResources } from './skills';

/** Every resource but the skills themselves. To add some, export a list and spread it here. */
export const RESOURCES: readonly Resource[] = [...KNOWLEDGE, ...PROJECT_RESOURCES, SKILL_CATALOGUE];

const JSON_TYPE = 'application/json';

export function listedResource({ uri, name, description, mimeType }: Resource): ListedResource {
  return { uri, name, description, mimeType: mimeType ?? JSON_TYPE };
}

async function offered(context: ToolContext): Promise<Resource[]> {
  const detection = context.host.detect();
  if (projectRefusal(detection)) return [];
  if (detection.kind === 'cwt-only') return RESOURCES.filter(({ cwtOnly }) => cwtOnly);
  return [...RESOURCES, ...(await skillResources(context))];
}

export async function listResources(context: ToolContext): Promise<{ resources: ListedResource[] }> {
  return { resources: (await offered(context)).map(listedResource) };
}

/** A failed read is still a result, whose text says why. */
export async function readResource(uri: string, context: ToolContext): Promise<ResourceResult> {
  try {
    const resources = await offered(context);
    const resource = resources.find((candidate) => candidate.uri === uri);
    if (!resource) throw whyMissing(uri, resources, context);
    const content = await onceLoaded(context, async () => resource.read(context));
    if (resource.mimeType) return { contents: [{ uri, mimeType: resource.mimeType, text: String(content) }] };
    const { value, cut } = shrink(content, LIMITS.answerCharacters - 100);
    return jsonResource(uri, cut.length > 0 ? { ...(value as object), truncated: true } : value);
  } catch (thrown) {
    context.signal.throwIfAborted();
    const { error, warnings } = failure(thrown);
    return jsonResource(uri, error ? { status: 'error', error } : { status: 'loading', warnings });
  }
}

export function jsonResource(uri: string, content: unknown): ResourceResult {
  return { contents: [{ uri, mimeType: JSON_TYPE, text: JSON.stringify(content) }] };
}

function whyMissing(uri: string, resources: Resource[], { host }: ToolContext): ToolError {
  const detection = host.detect();
  const uris = resources.map((resource) => resource.uri);
  if (detection.kind === 'cwt-only') {
    return new ToolError(
      'resource_not_available_in_cwt_only',
      `A workspace of rule files offers only ${uris.join(', ')}.`,
    );
  }
  const code = uri.startsWith(SKILL_PREFIX) ? 'skill_not_found' : 'resource_not_found';
  return projectRefusal(detection) ?? new ToolError(code, `There is no such resource.${suggest(uri, uris)}`);
}
