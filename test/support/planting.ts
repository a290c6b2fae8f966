/** Plants faults in a real mod. Places are chosen from the text and the rules, never from what the walk reached. */
import { readFileSync } from 'node:fs';
import type { LiveEngine } from '../../src/engine/live-engine';
import { FieldKind } from '../../src/engine/schema/field';
import { Kind, ROOT, Slot } from '../../src/engine/syntax/tree';
import { seededRandom } from './random';

export const FAULTS = ['misspelt effect', 'misspelt field', 'wrong value', 'wrong scope'] as const;
type Fault = (typeof FAULTS)[number];

const SCRIPT =
  /^(events|decisions|missions|common\/(scripted_effects|scripted_triggers|on_actions|national_focus|decisions|journal_entries|buildings|edicts|ideas))\//;

function misspell(word: string, random: () => number) {
  const at = 1 + Math.floor(random() * (word.length - 2));
  const slips = [
    word.slice(0, at) + word.slice(at + 1),
    word.slice(0, at) + word[at] + word.slice(at),
    word.slice(0, at) + word[at + 1] + word[at] + word.slice(at + 2),
    word.slice(0, at) + 'q' + word.slice(at + 1),
  ].filter((slip) => slip !== word);
  return slips[Math.floor(random() * slips.length)];
}

function placesFor({ project }: LiveEngine, fault: Fault, random: () => number) {
  const { rules, names } = project;
  const [effects, triggers] = [rules.group('effect').literals, rules.group('trigger').literals];
  const yesOnly = (group: typeof effects) =>
    [...group].filter(
      ([, { leaves, blocks }]) =>
        blocks.length === 0 &&
        leaves.every((rule) => rule.scopes && (rule.value.text === 'yes' || rule.value.kind === FieldKind.Bool)),
    );
  const simple = { effect: yesOnly(effects), trigger: yesOnly(triggers) };
  const places = [];
  for (const file of project.workspace.files.filter(
    (each) =>
      project.isReported(each) && project.summary(each).loaded && each.kind === 'script' && SCRIPT.test(each.key),
  )) {
    const tree = project.tree(file);
    const tops = new Set(
      project.script(file).expansions.length > 0 ? [] : project.instances(file).map(({ node }) => node),
    );
    const fields = new Set([...tops].flatMap((node) => tree.children(node)));
    for (let node = tree.first(ROOT); node < tree.after(ROOT); node += Slot.Width) {
      if (tree.kind(node) > Kind.Block || tops.has(node)) continue;
      const key = tree.key(node);
      const text = tree.keyText(node);
      const alias = effects.get(key) ?? triggers.get(key);
      const place = (start: number, end: number, replacement: string) =>
        places.push({ file, node, start, end, replacement });
      if (fault === 'misspelt effect' && effects.has(key) && text.includes('_')) {
        place(tree.start(node), tree.keyEnd(node), misspell(text, random));
      } else if (
        fault === 'misspelt field' &&
        fields.has(node) &&
        !file.key.includes('scripted_') &&
        /^[a-z_]{4,}$/.test(text)
      ) {
        place(tree.start(node), tree.keyEnd(node), misspell(text, random));
      } else if (
        fault === 'wrong value' &&
        tree.kind(node) === Kind.Leaf &&
        alias?.leaves.length &&
        text.includes('_')
      ) {
        const isStrict = alias.leaves.every(
          ({ value }) => value.kind === FieldKind.Bool || value.kind === FieldKind.Number,
        );
        if (isStrict) place(tree.valueStart(node), tree.end(node), 'maybe');
      } else if (fault === 'wrong scope' && tree.kind(node) === Kind.Block && /^(every|random|any)_/.test(text)) {
        const scope = alias?.blocks[0]?.pushScope;
        const misfits = scope
          ? simple[effects.has(key) ? 'effect' : 'trigger'].filter(([, { leaves }]) =>
              leaves.every((rule) => !rules.scopes.satisfies(scope, rule.scopes)),
            )
          : [];
        const misfit = misfits[Math.floor(random() * misfits.length)];
        if (misfit && project.index.about(misfit[0]).length === 0)
          place(tree.valueStart(node) + 1, tree.valueStart(node) + 1, ` ${names.text(misfit[0])} = yes `);
      }
    }
  }
  return places;
}

const definesName = ({ rules, index }, word: number) =>
  index.about(word).some(({ set }) => rules.sets.find(set)?.kind === 'type');

/** What becomes of a statement, for the faults that are planted on any line of any script file. */
const ANYWHERE = {
  'misspelt key': (project, tree, node, random) =>
    /^[a-z_]{5,}$/.test(tree.keyText(node)) &&
    !definesName(project, tree.key(node)) && [
      tree.start(node),
      tree.keyEnd(node),
      misspell(tree.keyText(node), random),
    ],
  'misspelt name': (project, tree, node, random) =>
    tree.kind(node) === Kind.Leaf &&
    /^\w+_\w+$/.test(tree.valueText(node)) &&
    !/^(id|key|name)$/.test(tree.keyText(node)) &&
    definesName(project, tree.value(node)) && [
      tree.valueStart(node),
      tree.end(node),
      misspell(tree.valueText(node), random),
    ],
  'word for a number or yes': (_, tree, node) =>
    tree.kind(node) === Kind.Leaf &&
    /^(yes|no|-?[\d.]+)$/.test(tree.valueText(node)) && [tree.valueStart(node), tree.end(node), `maybe_${node}`],
};
type FaultAnywhere = keyof typeof ANYWHERE;

function placesAnywhere({ project }: LiveEngine, fault: FaultAnywhere, random: () => number) {
  const places = [];
  const files = project.loadedFiles().filter((file) => project.isReported(file) && file.key.endsWith('.txt'));
  for (const file of files.filter((each) => !project.isInlineScript(each))) {
    const tree = project.tree(file);
    // Where a file gives a name to something, or sets a flag, any spelling is right.
    const declared = new Set(project.summary(file).facts.flatMap((facts) => [...facts.filter((_, i) => i % 4 === 2)]));
    const definitions = new Set([...tree.children(ROOT), ...project.instances(file).map(({ node }) => node)]);
    for (let node = tree.first(ROOT); node < tree.after(ROOT); node += Slot.Width) {
      const edit = !definitions.has(node) && random() < 0.1 && ANYWHERE[fault](project, tree, node, random);
      const isAnotherName = edit && fault === 'misspelt name' && definesName(project, project.names.id(edit[2]));
      if (edit && !declared.has(edit[0]) && !isAnotherName)
        places.push({ file, node, start: edit[0], end: edit[1], replacement: edit[2] });
    }
  }
  return places;
}

/** Plants up to `count` faults of one kind, none inside another, and returns those that were not reported on their line. */
export function plant(engine: LiveEngine, fault: Fault | FaultAnywhere, count: number, seed = 1) {
  const random = seededRandom(seed);
  engine.summary();
  const { project } = engine;
  const shuffled = (fault in ANYWHERE ? placesAnywhere : placesFor)(engine, fault, random)
    .map((place) => ({ place, order: random() }))
    .sort((a, b) => a.order - b.order);
  const chosen = [];
  for (const { place } of shuffled) {
    const tree = project.tree(place.file);
    const nests = (a, b) => a.node <= b.node && b.node < tree.after(a.node);
    if (!chosen.some((other) => other.file === place.file && (nests(other, place) || nests(place, other))))
      chosen.push(place);
    if (chosen.length === count) break;
  }
  const lines = chosen.map(({ file, start }) => project.lines(file).lineAt(start));
  const changes = [...new Set(chosen.map(({ file }) => file))].map((file) => {
    let content = readFileSync(file.absolute);
    for (const { start, end, replacement } of chosen
      .filter((place) => place.file === file)
      .sort((a, b) => b.start - a.start)) {
      content = Buffer.concat([content.subarray(0, start), Buffer.from(replacement), content.subarray(end)]);
    }
    return { file: file.absolute, content };
  });
  const { added } = engine.judge(changes);
  const missed = chosen.flatMap(({ file, replacement }, i) => {
    const isReported = added
      .find((each) => each.file === file.absolute)
      ?.diagnostics.some(
        ({ range, severity }) => range.start.line === lines[i] && (severity === 'error' || severity === 'warning'),
      );
    return isReported
      ? []
      : [`${file.path}:${lines[i] + 1} ${project.lines(file).lineText(lines[i]).trim()} -> ${replacement}`];
  });
  return { planted: chosen.length, missed };
}
