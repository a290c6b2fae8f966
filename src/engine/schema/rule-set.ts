import { FailedReads } from '../base/failed-reads';
import type { Dialect } from './dialect';
import type { Name, Names } from '../base/names';
import type { DumpFile } from '../base/types';
import { keyTable, Kind } from '../syntax/tree';
import type { Alias } from './amendments';
import { Compiler } from './compiler';
import type { Dump } from './logs';
import { FieldParser } from './field';
import { Links } from './links';
import { Modifiers } from './modifiers';
import { NameSets, type NameSet } from './name-sets';
import type { RuleFile, RuleSource } from './options';
import { Claims, type PathFilter } from './paths';
import { Block, Overloads, Rule, Subtypes, type RuleTable } from './rule';
import { ScopeContext, ScopeTable } from './scopes';
import type { TypeDefinition } from './types';
import type { RuleDigest } from './digest';

export interface ComplexEnum {
  set: NameSet;
  paths: PathFilter;
  fromRoot: boolean;
  /** The `name = { }` block. */
  pattern: RuleSource;
}

/** The top-level statements of the texts of rules, in order. */
export interface Statements {
  aliases: Alias[];
  /** All the others. */
  sections: RuleSource[];
}

/** Everything that a folder of rules says. `loadRules` fills it; an empty one serves a project without rules. */
export class RuleSet {
  readonly files: RuleFile[] = [];
  /** The game's dumps by lower-case base name. */
  readonly logFiles = new Map<string, DumpFile>();
  /** Of the texts that have been read and not yet declared. */
  statements: Statements = { aliases: [], sections: [] };
  readonly unreadable: { path: string; reason: string }[] = [];
  readonly failedReads = new FailedReads();
  /** Top-level blocks by key, such as `localisation_commands`, for those who read them later. */
  readonly sections = new Map<string, RuleSource[]>();
  readonly types: TypeDefinition[] = [];
  readonly complexEnums: ComplexEnum[] = [];
  readonly typeClaims = new Claims(this.types);
  readonly enumClaims = new Claims(this.complexEnums);
  readonly typeOfSet = new Map<Name, TypeDefinition>();
  /** What the dumps say besides the rules that are made of them. */
  documentation: Pick<Dump, 'trigger' | 'effect' | 'onActions' | 'savedScopes'> = {
    trigger: new Map(),
    effect: new Map(),
    onActions: new Map(),
    savedScopes: [],
  };
  /** 1 for each key under which something is added to a value set. Collecting skips every block that has none of them. */
  writingKeys = keyTable([]);
  /** Once they are loaded. */
  digest?: RuleDigest = undefined;
  readonly scopes = new ScopeTable();
  readonly anyContext = new ScopeContext();
  readonly noRules = new Overloads();
  readonly noSubtypes = new Subtypes();
  readonly unknownSubtypes = new Subtypes([], true);
  readonly sets: NameSets;
  readonly fields: FieldParser;
  readonly compiler: Compiler;
  readonly links: Links;
  readonly modifiers: Modifiers;
  /** Types whose instances are called with arguments. */
  readonly callables: NameSet[];
  private readonly byName = new Map<string, TypeDefinition | undefined>();
  private readings?: Rule[] = undefined;

  constructor(
    readonly names: Names,
    readonly dialect: Dialect,
  ) {
    const { scopes } = this;
    const sets = (this.sets = new NameSets(names, dialect.idShapes));
    const fields = (this.fields = new FieldParser(names, sets, scopes));
    this.compiler = new Compiler(names, fields, scopes, dialect);
    this.links = new Links(names, fields, scopes);
    this.modifiers = new Modifiers(
      names,
      fields,
      scopes,
      dialect,
      this.group('modifier'),
      sets.get('enum', 'modifiers'),
    );
    this.callables = ['scripted_effect', 'scripted_trigger'].map((name) => sets.get('type', name));
  }

  /** A block of effects and one of triggers, each with an optional `limit`: what an unknown block may be read as. */
  get scriptBlocks(): Rule[] {
    const blockRule = (key: string, body: Block): Rule =>
      Object.assign(new Rule(Kind.Block, this.fields.parse(key), this.fields.parse('scalar'), undefined, () => body), {
        min: 0,
        max: Infinity,
      });
    this.readings ??= ['effect', 'trigger'].map((group) => {
      const limit = blockRule('limit', new Block([], [this.group('trigger')]));
      return blockRule('scalar', new Block([limit], [this.group(group)]));
    });
    return this.readings;
  }

  /** Reads a file or folder of the rules. A failure is noted, to be reported and tried again. */
  attempt<T>(path: string, read: (path: string) => T): T | undefined {
    try {
      return this.failedReads.track(() => read(path));
    } catch (error) {
      this.unreadable.push({ path, reason: (error as Error).message });
      return undefined;
    }
  }

  /** Takes a name in lower case. Of several types that share it, this is the last. */
  typeNamed(name: string): TypeDefinition | undefined {
    if (!this.byName.has(name)) this.byName.set(name, this.typeOfSet.get(this.names.id(`<${name}>`)));
    return this.byName.get(name);
  }

  group(name: string): RuleTable {
    return this.compiler.group(name);
  }

  /** Corrections say so of rules that lack much of what their game accepts. */
  get areIncomplete(): boolean {
    return this.sections.has('incomplete');
  }

  section(key: string): RuleSource[] {
    return this.sections.get(key) ?? [];
  }
}
