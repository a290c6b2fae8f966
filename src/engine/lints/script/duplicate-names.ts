import { quote } from '../../base/quote';
import { diagnostic } from '../diagnostic';
import type { Lint } from '../lint';
import type { CheckView, Definition } from '../view';

const duplicateName = diagnostic({
  code: 'CW261',
  severity: 'error',
  topic: 'reference',
  explanation: 'A name that must be unique is defined twice in one mod.',
  advice: 'Rename or remove one of the two.',
  examples: { path: 'common/docks/a.txt', invalid: 'pier = { } pier = { }', valid: 'pier = { } quay = { }' },
  message: ({ type, name, path }: { type: string; name: string; path?: string }) =>
    `The ${type} ${quote(name)} is also defined in ${path ?? 'this file'}`,
  subject: ({ type, name }) => [type, name],
});

export const duplicateNames: Lint = {
  reports: [duplicateName],
  definitionsOf: (type) => type.unique,
  check(view, { definitions }) {
    // A thousand copies of a definition are not each compared with all.
    const known = new Map<string, { path?: string }>();
    for (const definition of definitions) {
      if (definition.instance.mode !== 'define' || view.countOf(definition) < 2) continue;
      const { type, name } = definition;
      const twin = known.get(`${type.name} ${name}`) ?? findTwin(view, definition);
      if (!twin) continue;
      known.set(`${type.name} ${name}`, twin);
      view.report(duplicateName, definition, { type: type.name, name, ...twin });
    }
  },
};

/** Another definition in the same mod. Redefining a name of a lower layer is what mods are for. */
function findTwin(view: CheckView, { type, name }: Definition): { path?: string } | undefined {
  const own = view
    .definers(type, name)
    .filter(({ file, spelling }) => spelling === name && file.layer === view.file.layer);
  if (own.length < 2 || view.isAmended(name)) return undefined;
  return { path: own.flatMap(({ file }) => (file === view.file ? [] : file.path)).sort()[0] };
}
