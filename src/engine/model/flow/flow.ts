/** The flow of scopes through calls, as the lints and the editor see it. */
import type { Name } from '../../base/names';
import { Phase } from '../../db/summary';
import type { Instance } from '../../resolve/instances';
import type { Project } from '../../resolve/project';
import type { NameSet } from '../../schema/name-sets';
import type { ScopeList } from '../../schema/scopes';
import type { SourceFile } from '../../vfs/source-file';
import { FlowGraph } from './graph';
import { Needs } from './needs';
import { SavedScopes } from './saved-scopes';
import type { Body } from './steps';
import { flowWordsOf } from './words';

/** A saved scope, and the scopes that it is saved as or must be. */
export interface NamedScope {
  name: string;
  scopes: ScopeList;
}

/** It remembers its answers, so it must not outlive a change. */
export class Flow {
  readonly graph: FlowGraph;
  readonly saved: SavedScopes;
  readonly needs: Needs;

  constructor(readonly project: Project) {
    this.graph = new FlowGraph(project);
    this.saved = new SavedScopes(this.graph);
    this.needs = new Needs(this.graph, this.saved);
  }

  /** The scopes in which a scripted effect, trigger or value, an event or an on_action can run. */
  scopesOf(set: NameSet, name: Name): ScopeList {
    return this.needs.scopesOf(this.keyOf(set, name));
  }

  /** The saved scopes that it needs from its caller, and those that it saves. */
  savedScopesOf(set: NameSet, name: Name): { needs: NamedScope[]; gives: NamedScope[] } {
    const { graph, saved, needs } = this;
    const key = this.keyOf(set, name);
    const [body] = graph.bodiesOf(key);
    const given = body ? [...saved.mentionsOf(body).keys()].filter((each) => saved.savesOf(body, each).length > 0) : [];
    return {
      needs: [...needs.savedScopesOf(key).keys()].map((each) => this.named(each, needs.of(key, each)[0]?.scopes)),
      gives: given.map((each) => this.named(each, saved.typesOf(saved.savesOf(body, each)))),
    };
  }

  /** The saved scopes that script saves in the definition at an offset, or on some way to it. */
  savedAt(file: SourceFile, offset: number): NamedScope[] {
    const body = this.bodyAt(file, offset);
    return Array.from(body ? this.saved.reaching(body) : [], ([name, nearest]) => {
      const { saves } = this.saved.sourcesOf(body as Body, name);
      return this.named(name, this.saved.typesOf(saves.length > 0 ? saves : nearest));
    });
  }

  private bodyAt(file: SourceFile, offset: number): Body | undefined {
    const { project } = this;
    const script = project.script(file);
    const holds = ({ node }: Instance): boolean =>
      !script.expansionOf(node) && script.tree.start(node) <= offset && offset <= script.tree.end(node);
    return project
      .instances(file)
      .filter(holds)
      .flatMap(({ type, name }) => this.graph.allBodies(this.keyOf(type.set, name, type.keyPrefix ? file : undefined)))
      .findLast((body) => body.file === file);
  }

  private keyOf(set: NameSet, name: Name, owner?: SourceFile): Name {
    const { id, name: type } = set.base ?? set;
    return this.graph.names.key(flowWordsOf(this.project).kindOf(id) || type, name, owner);
  }

  private named(name: Name, scopes: ScopeList): NamedScope {
    const { project } = this;
    const text = this.graph.names.textOf(name);
    const facts = project
      .matcher(Phase.Check)
      .membership.savedScopes.flatMap(({ id }) => project.index.about(project.names.id(text), id));
    return { name: facts.length > 0 ? project.names.text(facts[0].spelling) : text, scopes };
  }
}
