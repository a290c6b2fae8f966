/** The characters of the history files of Crusader Kings. */
import { quote } from '../../base/quote';
import { definitionOf } from '../../model/definitions';
import type { Statement } from '../../model/statement';
import { diagnostic } from '../diagnostic';
import type { Lint } from '../lint';
import type { CheckView } from '../view';

const PROBLEMS = {
  diesFirst: () => 'dies before being born',
  ownParent: () => 'is their own parent',
  father: (parent: string) => `has the woman ${quote(parent)} for a father`,
  mother: (parent: string) => `has the man ${quote(parent)} for a mother`,
  older: (parent: string) => `is born before their parent ${quote(parent)}`,
  orphan: (parent: string) => `is born too long after the death of their parent ${quote(parent)}`,
};

const impossibleFamily = diagnostic({
  code: 'CW355',
  severity: 'warning',
  explanation: "A character's dates or parents are impossible. Information for a birth after a parent's death.",
  advice: "Correct the date or the parent's id.",
  examples: {
    path: 'history/characters/a.txt',
    invalid: '1 = { 900.1.1 = { birth = yes } 860.1.1 = { death = yes } }',
    valid: '1 = { 900.1.1 = { birth = yes } 960.1.1 = { death = yes } }',
  },
  message: ({ id, problem, parent = '' }: { id: string; problem: keyof typeof PROBLEMS; parent?: string }) =>
    `The character ${quote(id)} ${PROBLEMS[problem](parent)}`,
  subject: ({ id, problem }) => [id, problem],
});

/** Years that a birth may follow a parent's death. The games' own dates are often only a year. */
const LEEWAY = 2;

interface Life {
  isFemale: boolean;
  /** In years. */
  birth: number;
  death: number;
}

function lifeOf(character: Statement): Life {
  const life = { isFemale: character.valueAt('female') === 'yes', birth: NaN, death: NaN };
  for (const entry of character.children) {
    if (!entry.isBlock) continue;
    const [year, month = 1, day = 1] = entry.keyText.split('.').map(Number);
    for (const { keyText: key } of entry.children)
      if (key === 'birth' || key === 'death') life[key] = year + (month - 1) / 12 + (day - 1) / 372;
  }
  return life;
}

export const families: Lint = {
  reports: [impossibleFamily],
  folders: ['history/characters'],
  check(view) {
    const characters = view.blocks.map((character) => ({ character, life: lifeOf(character) }));
    const lives = new Map<string, Life | undefined>(characters.map(({ character, life }) => [character.key, life]));
    for (const { character, life } of characters) {
      const id = character.keyText;
      if (life.death < life.birth) view.report(impossibleFamily, character, { id, problem: 'diesFirst' });
      for (const role of ['father', 'mother'] as const) {
        const statement = character.leaf(role);
        const parent = statement?.value;
        if (!statement || !parent) continue;
        if (!lives.has(parent)) lives.set(parent, lifeElsewhere(view, parent));
        const problem = parent === character.key ? 'ownParent' : problemOf(life, role, lives.get(parent));
        const severity = problem === 'orphan' ? 'info' : 'warning';
        if (problem) view.report(impossibleFamily, { statement, at: 'value' }, { id, problem, parent }, { severity });
      }
    }
  },
};

function lifeElsewhere(view: CheckView, id: string): Life | undefined {
  const set = view.type('character')?.set.id;
  const found = set && view.ask((project) => definitionOf(project, { set, name: project.names.spelling(id) }));
  return found ? lifeOf(found.statement) : undefined;
}

function problemOf(child: Life, role: 'father' | 'mother', parent?: Life): keyof typeof PROBLEMS | undefined {
  if (!parent) return undefined;
  if (parent.isFemale !== (role === 'mother')) return role;
  if (child.birth <= parent.birth) return 'older';
  return child.birth > parent.death + LEEWAY ? 'orphan' : undefined;
}
