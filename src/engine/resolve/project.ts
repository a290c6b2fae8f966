import type { Name } from '../base/names';
import { Database } from '../db/database';
import { whoWins } from '../db/overrides';
import { PHASES, type Phase } from '../db/summary';
import { Constants } from '../expand/constants';
import { InlineScripts } from '../expand/inline-scripts';
import { Script } from '../expand/script';
import type { NameSet } from '../schema/name-sets';
import type { Subtypes } from '../schema/rule';
import type { Content, SourceFile } from '../vfs/source-file';
import { type Instance, instancesNamed, findInstances, isNamedByValue } from './instances';
import { Matcher } from './matcher';
import { subtypesOf } from './subtypes';
import { Visits } from './visits';

/** What one text of a file gave with other files' help: through inline scripts and through subtypes. */
interface Expanded {
  script: Script;
  instances?: Instance[];
}

/** The database, with each file's script expanded and divided into instances of the rules' types. */
export class Project extends Database {
  readonly constants = new Constants(this);
  /** For the walks that go through every file, one after another. */
  readonly visits = new Visits();
  private expander?: InlineScripts = undefined;
  private readonly expanded = new WeakMap<Content, Expanded>();
  private readonly matchers = PHASES.map((): Matcher | undefined => undefined);

  /** The instance that the game uses for a folded name. Only `tracksContent` types notice changes inside it. */
  definition(set: NameSet, name: Name): { script: Script; instance: Instance } | undefined {
    const candidates = this.definers(set.id, name).flatMap((file) => {
      const script = this.script(file);
      const instances = instancesNamed(this.instances(file), this.names, name).filter(({ type }) => type.set === set);
      return instances.map((instance) => {
        const { nameNode } = instance;
        return { file, start: script.offsetOf(nameNode, isNamedByValue(instance)), script, instance };
      });
    });
    return whoWins(this, name, candidates).ranked[0];
  }

  /** Matches fields against the index as it stands before a phase. Its memos last until that changes. */
  matcher(phase: Phase.Collect | Phase.Check): Matcher {
    return (this.matchers[phase] ??= new Matcher(this, phase));
  }

  /** Drops what was memoised for this phase and the later ones. */
  forgetFrom(phase: Phase): void {
    this.matchers.fill(undefined, phase);
  }

  /** Drops what was memoised from this file's text. */
  forgetFile(file: SourceFile): void {
    if (this.isInlineScript(file)) this.expander = undefined;
    if (this.holdsConstants(file)) this.constants.forgetGlobal();
  }

  get inlineScripts(): InlineScripts | undefined {
    const folder = this.dialect.inlineScriptsFolder;
    return folder === undefined ? undefined : (this.expander ??= new InlineScripts(this, this.constants, folder));
  }

  /** Drops a file's expansion, since the inline scripts or constants behind it may have changed. */
  forgetExpansion({ content }: SourceFile): void {
    if (content) this.expanded.delete(content);
  }

  /** The file with its inline scripts expanded. */
  script(file: SourceFile): Script {
    return this.expand(file).script;
  }

  instances(file: SourceFile): Instance[] {
    const expanded = this.expand(file);
    return (expanded.instances ??= this.isInlineScript(file) ? [] : findInstances(this, file, expanded.script.tree));
  }

  subtypes(script: Script, instance: Instance): Subtypes {
    return (instance.subtypes ??= subtypesOf(this, script, instance));
  }

  /** Once it is defined: whether the later phases would find nothing. Large mods empty thousands of the game's files. */
  isBlank({ content }: SourceFile): boolean {
    return content?.bytes.length === 0 && !content.problem && this.expanded.get(content)?.instances?.length === 0;
  }

  private expand(file: SourceFile): Expanded {
    const content = this.workspace.content(file);
    let expanded = this.expanded.get(content);
    if (!expanded) {
      const tree = this.tree(file);
      const expander = this.isInlineScript(file) ? undefined : this.inlineScripts;
      const script = expander?.expand(file, tree) ?? new Script(file, tree);
      this.expanded.set(content, (expanded = { script, instances: undefined }));
    }
    return expanded;
  }
}
