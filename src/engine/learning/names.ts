/** Learns about names that fit the rules, or fail to, for reasons that lie outside the game's script. */
import type { Name } from '../base/names';
import type { Project } from '../resolve/project';
import { Trait } from '../syntax/words';
import type { CallingScopes } from './evidence';
import type { Lesson } from './lesson';
import { isPlainWord, type RuleWriter } from './rule-writer';
import type { Example } from './samples';

/** With so many different words, of which this share are names of one type, a rule that takes any word is for those. */
const MIN_WORDS = 5;
const USUALLY = 0.6;
/** Many names will do with a smaller share, since the rest may be those of a DLC. */
const MANY = 10;
const OFTEN = 0.2;
/** Keys whose values the writer makes up, often after a name. */
const OWN_WORDS = /^scalar$|flag|group|name|variable/;

export function* learnUsualNames(lesson: Lesson): Generator<void> {
  const { evidence, project, shapes } = lesson;
  for (const [rule, samples] of evidence.looseWords) {
    yield;
    const words = [...samples.keys()].filter((word) => !project.words.is(word, Trait.Dynamic | Trait.Constant));
    if (rule.usually || rule.key.set || OWN_WORDS.test(rule.key.text) || words.length < MIN_WORDS) continue;
    const share = Math.min(USUALLY, Math.max(OFTEN, MANY / words.length));
    const cover = shapes.values.bestCover(rule.key.text, words, share);
    // A picture is often named after its owner, but need not be.
    if (!cover?.label.startsWith(/icon|picture/.test(rule.key.text) ? '<sprite' : '<')) continue;
    const example = samples.get([...cover.members][0]) as Example;
    // The key that gives a definition its name refers to nothing.
    if (project.instances(example.script.file).some(({ nameNode }) => nameNode === example.node)) continue;
    lesson.addBeside(rule, example, { value: 'as_before', options: { usually: cover.label }, example });
  }
}

/** A scope that the game reads and never saves comes from its code, also where a mod replaces the file that shows it. */
export function learnProvidedScopes(project: Project, read: ReadonlySet<Name>, writer: RuleWriter): void {
  const { names, rules, index, dialect } = project;
  if (!dialect.jomini) return;
  const { id, label, fixed } = rules.sets.get('value', 'event_target');
  const value = [...new Set(Array.from(read, (word) => names.fold(word)))]
    .filter((name) => !fixed.has(name) && !index.has(id, name))
    .map((name) => names.text(name))
    .filter(isPlainWord)
    .sort()
    .map((word) => ({ value: word }));
  if (value.length > 0) writer.declare('values', { key: label, value });
}

/** Which scopes a call needs is known only after learning, so all of the game's calls are noted, to count as right. */
export function learnCallingScopes({ names }: Project, calls: CallingScopes, writer: RuleWriter): void {
  for (const [key, callees] of calls) {
    const words = Array.from(callees, (name) => names.text(name)).filter(isPlainWord);
    if (isPlainWord(key)) writer.declare('called_in', { key, value: words.sort().map((value) => ({ value })) });
  }
}
