/** The shape of the mod, from the live index: its folders, languages and names. */
import { groupBy, tally } from '../../base/collections';
import { type Declaration, loadedFiles, findDeclarations } from '../../model/declarations';
import { kindOf } from '../../model/symbol';
import type { Project } from '../../resolve/project';
import { readDescriptor } from '../../setup/detection/descriptor';
import { Folder } from '../../setup/detection/folder';
import { originOf } from '../answer';
import { presentLanguages } from '../lookup/localisation';
import { typeSets } from '../lookup/members';
import { categoryOf } from '../lookup/workspace-index';
import { rulesHash } from '../rulebook/entries';

export interface ProfileFacts {
  gameTitle: string;
  rulesHash: string;
  modInfo: { name?: string; tags: string[]; supportedVersion?: string; dependencies: string[] };
  keyDirectories: { key: string; path: string; exists: true; fileCount: number }[];
  localisation: {
    roots: string[];
    languages: string[];
    defaultLanguage: string;
    encoding: string;
    sampleFiles: string[];
  };
  identifiers: {
    /** Of events, the fullest first. */
    namespaces: string[];
    /** `nextFreeId` is one above the highest number in any layer. */
    namespaceDetails: { namespace: string; eventCount: number; nextFreeId: string; file: string }[];
    variablePrefixes: string[];
    /** A few ids of each of the commonest types. */
    byType: Record<string, string[]>;
    byTypeCounts: Record<string, number>;
  };
  counts: { files: number; definitions: number; lowerLayerDefinitions: number };
}

const MOST_NAMESPACES = 60;
const MOST_TYPES = 40;

export function projectProfile(project: Project): ProfileFacts {
  const { names, game, plan, rules } = project;
  const isOwn = ({ file }: Pick<Declaration, 'file'>): boolean =>
    originOf(file) === 'workspace' || plan.layers.length === 1;
  const all = loadedFiles(project);
  const scripts = all.filter((file) => isOwn({ file }));
  const texts = loadedFiles(project, 'localisation').filter((file) => isOwn({ file }));
  const descriptor = readDescriptor(new Folder(plan.layers[plan.layers.length - 1].root));
  const everything = findDeclarations(project, { sets: typeSets(project), files: all });
  const own = everything.filter(isOwn);
  const types = [...groupBy(own, ({ set }) => set)].sort((a, b) => b[1].length - a[1].length);
  const events = everything
    .filter(({ set }) => set === rules.sets.get('type', 'event').id)
    .map((member) => ({ ...member, id: names.text(member.name) }));
  const namespaces = [
    ...groupBy(
      events.filter(({ id }) => /\.\d+$/.test(id)),
      ({ id }) => id.slice(0, id.lastIndexOf('.')),
    ),
  ]
    .filter(([, members]) => members.some(isOwn))
    .sort((a, b) => b[1].length - a[1].length)
    .slice(0, MOST_NAMESPACES);
  const valueSets = rules.sets.all().filter(({ kind }) => kind === 'value');
  const values = findDeclarations(project, { sets: new Set(valueSets.map(({ id }) => id)), files: scripts });
  const prefixes = tally(values, ({ name }) => /^[a-z\d]+_/i.exec(names.text(name))?.[0] ?? '').filter(
    ([prefix]) => prefix !== '',
  );
  return {
    gameTitle: game.title,
    rulesHash: rulesHash(project),
    modInfo: {
      name: descriptor?.name,
      tags: descriptor?.tags ?? [],
      supportedVersion: descriptor?.supportedVersion,
      dependencies: descriptor?.dependencies.map(({ name }) => name) ?? [],
    },
    keyDirectories: tally([...scripts, ...texts], (file) => categoryOf(project, file))
      .filter(([path]) => path !== '')
      .map(([path, fileCount]) => ({ key: path.replace(/^.*\//, ''), path, exists: true, fileCount })),
    localisation: {
      roots: tally(texts, ({ path }) => path.replace(/\/[^/]*$/, ''))
        .slice(0, 12)
        .map(([root]) => root),
      languages: presentLanguages(project, texts).map((language) => `l_${language}`),
      defaultLanguage: `l_${plan.settings.languages[0]}`,
      encoding: game.localisation.format === 'yml' ? 'UTF-8 with BOM' : game.localisation.encoding,
      sampleFiles: texts
        .filter((file) => (project.languageInName(file) ?? plan.settings.languages[0]) === plan.settings.languages[0])
        .slice(0, 5)
        .map(({ path }) => path),
    },
    identifiers: {
      namespaces: namespaces.map(([namespace]) => namespace),
      namespaceDetails: namespaces.map(([namespace, members]) => ({
        namespace,
        eventCount: members.length,
        nextFreeId: `${namespace}.${members.reduce((highest, { id }) => Math.max(highest, Number(id.slice(namespace.length + 1))), 0) + 1}`,
        file: members[0].file.absolute,
      })),
      variablePrefixes: prefixes.slice(0, 10).map(([prefix]) => prefix),
      byType: Object.fromEntries(
        types
          .slice(0, MOST_TYPES)
          .map(([set, members]) => [kindOf(project, set), members.slice(0, 3).map(({ name }) => names.text(name))]),
      ),
      byTypeCounts: Object.fromEntries(types.map(([set, members]) => [kindOf(project, set), members.length])),
    },
    counts: {
      files: scripts.length + texts.length,
      definitions: own.length,
      lowerLayerDefinitions: everything.length - own.length,
    },
  };
}
