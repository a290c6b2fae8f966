/** With the progressive listing, the reader is a model that pays for every word. The public clients get the whole. */
import type { Envelope } from '../calls/envelope';

/** Fields that never vary, or that repeat another field of the answer. */
const CONSTANT = ['freshness', 'rulesContentHash', 'rulesRoots', 'relativeRuleFile', 'returnedCount', 'entityCount'];
/** These are left out when they have their usual value. */
const USUAL: Record<string, unknown[]> = {
  source: ['cwtools'],
  status: ['ready', 'fresh'],
  success: [true],
  message: ['Written.'],
  suppressedCount: [0],
  uncheckedCount: [0],
  addedCount: [0],
  removedCount: [0],
  updated: [0],
  textSource: ['disk'],
};
const LISTS_OF_RECORDS = ['diagnostics', 'rules', 'entities', 'matches', 'files'];
/** Of a write that is done: these repeat what the caller sent, or what its `writeId` says. */
const ECHOES = ['diff', 'keys', 'beforeHash', 'relativePath', 'filePath', 'mode', 'validationOk'];
/** Of a failure: these repeat that it is one. */
const OF_FAILURE = ['success', 'validationOk'];

/** Beside a write's `added`, these would read as counts of texts. */
const PLAINER = new Map([
  ['addedCount', 'problemsAdded'],
  ['removedCount', 'problemsFixed'],
]);

type Fields = Record<string, unknown>;

const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const isEmpty = (value: unknown): boolean => value === '' || (Array.isArray(value) && value.length === 0);
const keeping = (fields: Fields, keeps: (key: string, value: unknown) => boolean): Fields =>
  Object.fromEntries(Object.entries(fields).filter(([key, value]) => value !== undefined && keeps(key, value)));
const isConstant = (key: string, value: unknown): boolean =>
  CONSTANT.includes(key) || (Object.hasOwn(USUAL, key) && USUAL[key].includes(value));

export function brief(envelope: Envelope): Envelope {
  const { data, readiness, vanillaCache, ok } = envelope;
  const shortened = isFields(data) ? briefData(data, ok) : data;
  return {
    ...envelope,
    source: undefined,
    data: !ok && isFields(shortened) && Object.keys(shortened).length === 0 ? undefined : shortened,
    readiness: readiness?.ready ? undefined : readiness,
    vanillaCache: vanillaCache?.available ? undefined : vanillaCache,
  };
}

function briefData(data: Fields, ok: boolean): Fields {
  const echoes = ok ? (data.writeId ? ECHOES : []) : OF_FAILURE;
  // A read's empty list stays: it is the answer.
  const keepsEmpty = ok && !data.writeId;
  const kept = keeping(
    data,
    (key, value) => !isConstant(key, value) && !echoes.includes(key) && (keepsEmpty || !isEmpty(value)),
  );
  const briefItem = (item: unknown): unknown =>
    isFields(item) ? keeping(item, (key, value) => !isConstant(key, value) && !isEmpty(value)) : item;
  for (const list of LISTS_OF_RECORDS) if (Array.isArray(kept[list])) kept[list] = kept[list].map(briefItem);
  return Object.fromEntries(
    Object.entries(kept).map(([key, value]) => [(data.writeId && PLAINER.get(key)) || key, value]),
  ) as Fields;
}
