import type { CommandDump } from '../../schema/dialect';

interface Documentation {
  loc_objects?: Record<string, { promotions?: { name: string }[]; properties?: { name: string }[] }>;
}

export const commandDump: CommandDump = {
  file: 'script_documentation.json',
  read(bytes) {
    try {
      const { loc_objects: objects = {} } = JSON.parse(bytes.toString()) as Documentation;
      const words = Object.entries(objects).flatMap(([object, { promotions = [], properties = [] }]) => [
        ...[{ name: object }, ...promotions].map(({ name }) => ({ word: name, isLink: true })),
        ...properties.map(({ name }) => ({ word: name, isLink: false })),
      ]);
      return words.filter(({ word }) => typeof word === 'string');
    } catch {
      // It only adds to what the rules list.
      return [];
    }
  },
};
