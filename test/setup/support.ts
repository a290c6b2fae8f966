import { join, relative } from 'node:path';
import { machineOf } from '../../src/engine/setup/planning/machine';
import { planWorkspace } from '../../src/engine/setup-api';

/** Plans in a home folder of its own, so that no real install takes part. */
export function planIn(home: string, folders: string[], input = {}, machine = machineOf('linux', home)) {
  const absolute = folders.map((folder) => join(home, folder));
  const setup = planWorkspace({ folders: absolute, storage: join(home, 'storage'), ...input }, { machine });
  const [project] = setup.projects;
  return {
    ...setup,
    ...project,
    layers: project.plan.layers.map(({ origin, root }) => `${origin} ${relative(home, root).replaceAll('\\', '/')}`),
    said: (id: string) => project.notices.filter((notice) => notice.id === id).map(({ message }) => message),
  };
}

export const hoi4 = (folder: string, descriptor = '') => ({
  [`${folder}/descriptor.mod`]: descriptor,
  [`${folder}/common/national_focus/a.txt`]: '',
});
