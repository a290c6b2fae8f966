import { request } from '../../bridge/backend';
import type { Miss, QueryName, QueryParams, QueryResult } from '../../lsp/contract';
import type { Session } from '../session';

/** The opened folders that hold a loaded mod. */
export function loadedMods({ server }: Session): string[] {
  const loaded = server.statuses.filter(({ phase, detection }) => phase === 'ready' && detection.kind === 'mod');
  return server.external ? [] : loaded.map(({ folder }) => folder);
}

/** Differs after each change to the model, once that has been checked. */
export function modelState(session: Session): string | undefined {
  const { statuses } = session.server;
  return statuses.some(({ busy }) => busy) ? undefined : `${loadedMods(session)} ${statuses.map(({ epoch }) => epoch)}`;
}

/** Undefined while there is no answer, for whatever reason. */
export async function askModel<Q extends QueryName>(
  { server, log }: Session,
  folder: string,
  name: Q,
  params: QueryParams<Q>,
): Promise<Exclude<QueryResult<Q>, Miss> | undefined> {
  const answer = await request(server, 'cwtools/query', { folder, name, params }).catch((error: Error) =>
    log.debug(error.message),
  );
  const value = answer?.ready ? answer.value : undefined;
  return (value as Partial<Miss> | undefined)?.miss ? undefined : (value as Exclude<QueryResult<Q>, Miss>);
}
