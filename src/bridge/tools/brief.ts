/** With the progressive listing, the reader is a model that pays for every word. The public clients get the whole. */
import type { Envelope } from '../calls/envelope';

/** Fields that never vary, or that repeat another field of the answer. */
const CONSTANT = ['freshness', 'rulesContentHash', 'rulesRoots', 'relativeRuleFile'];
const LISTS_OF_RECORDS = ['diagnostics', 'rules', 'entities', 'matches', 'files'];
/** Of a write that is done: these repeat what the caller sent. */
const ECHOES = ['diff', 'keys', 'beforeHash', 'relativePath'];

type Fields = Record<string, unknown>;

const isEmpty = (value: unknown): boolean => value === '' || (Array.isArray(value) && value.length === 0);
const keeping = (fields: Fields, keeps: (key: string, value: unknown) => boolean): Fields =>
  Object.fromEntries(Object.entries(fields).filter(([key, value]) => keeps(key, value)));

export function brief(envelope: Envelope): Envelope {
  const { data, readiness, vanillaCache } = envelope;
  return {
    ...envelope,
    source: undefined,
    data: typeof data === 'object' && data !== null && !Array.isArray(data) ? briefData(data as Fields) : data,
    readiness: readiness?.ready ? undefined : readiness,
    vanillaCache: vanillaCache?.available ? undefined : vanillaCache,
  };
}

/** An empty list of results stays: it is the answer. */
function briefData(data: Fields): Fields {
  const echoes = data.writeId ? ECHOES : [];
  const kept = keeping(data, (key, value) => !isConstant(key, value) && !echoes.includes(key));
  for (const list of LISTS_OF_RECORDS) {
    if (!Array.isArray(kept[list])) continue;
    kept[list] = kept[list].map((item: unknown) =>
      typeof item === 'object' && item !== null && !Array.isArray(item)
        ? keeping(item as Fields, (key, value) => !isConstant(key, value) && !echoes.includes(key) && !isEmpty(value))
        : item,
    );
  }
  return kept;
}

const isConstant = (key: string, value: unknown): boolean =>
  CONSTANT.includes(key) || (key === 'source' && value === 'cwtools');
