/** Texts that most definitions of a type have under a key made from their id, whether or not a rule asks for them. */
import { findDeclarations } from '../../model/declarations';
import { textsOf } from '../../model/texts';
import type { Project } from '../../resolve/project';
import type { TypeDefinition } from '../../schema/types';

const ENDINGS = ['', '_desc', '_name', '_title', '_tooltip', '_confirm', '_effect'];
const SAMPLE = 30;

/** `$` stands for the id. */
export function usualTexts(project: Project, { name: type, set }: TypeDefinition): string[] {
  const { names } = project;
  const all = findDeclarations(project, { sets: new Set([set.id]) });
  const step = Math.ceil(all.length / SAMPLE);
  const ids = all.filter((_, i) => i % step === 0).map(({ name }) => names.text(name));
  const isUsual = (prefix: string, ending: string): boolean =>
    2 * ids.filter((id) => textsOf(project, names.spelling(prefix + id + ending)).length > 0).length > ids.length;
  return ['', `${type}_`].flatMap((prefix) =>
    ENDINGS.filter((ending) => isUsual(prefix, ending)).map((ending) => `${prefix}$${ending}`),
  );
}
