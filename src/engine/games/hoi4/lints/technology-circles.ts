import { prerequisiteCircles } from '../../../lints/script/prerequisite-circles';

/** Only `dependencies` count. The game's own `path` links run in circles, since any one of them opens a technology. */
export const technologyCircles = prerequisiteCircles('common/technologies', (view) =>
  view.blocks
    .flatMap(({ children }) => children)
    .flatMap((block) => {
      const needs = block.block('dependencies')?.children.map(({ key }) => [key]);
      return needs ? { id: block.key, target: block, needs } : [];
    }),
);
