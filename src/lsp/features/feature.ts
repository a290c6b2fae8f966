import type { CancellationToken, ClientCapabilities, Connection, ServerCapabilities } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { Engine } from '../../engine/api';
import type { ProjectSetup } from '../../engine/setup-api';
import { toPath } from '../paths';
import type { Workspace } from '../workspace';

/** What a request about one document has to work with. The engine already has the document's latest text. */
export interface Subject {
  engine: Engine;
  setup: ProjectSetup;
  /** As the engine spells it. */
  file: string;
  /** While the file is open. */
  document?: TextDocument;
}

export interface FeatureContext {
  connection: Connection;
  workspace: Workspace;
  /** `hasOurCommands`: it is our extension, whose commands an answer may name. */
  client: { capabilities: ClientCapabilities; hasOurCommands: boolean };
  /** Null for a file outside every project, and while its project is loading. */
  ask<T>(uri: string, answer: (subject: Subject) => T): T | null;
  /** For a query that needs only the definitions, which are known well before a load ends. */
  askOnceIndexed<T>(uri: string, answer: (subject: Subject) => T): T | null;
  /** For what an editor asks only once, such as the outline: waits for the load, while other requests go on. */
  askWhenLoaded<T>(uri: string, token: CancellationToken, answer: (subject: Subject) => T): Promise<T | null>;
}

/** A language feature: a thin adapter from LSP to `engine.query`. */
export interface Feature {
  capabilities: ServerCapabilities;
  register(context: FeatureContext): void;
}

export function featureContext(
  connection: Connection,
  workspace: Workspace,
  client: FeatureContext['client'],
): FeatureContext {
  const context: FeatureContext = {
    connection,
    workspace,
    client,
    ask: (uri, answer) => context.askOnceIndexed(uri, (subject) => (subject.engine.loading ? null : answer(subject))),
    askOnceIndexed(uri, answer) {
      const file = toPath(uri);
      const project = workspace.projectFor({ file });
      if (!file || !project?.engine?.isIndexed) return null;
      const document = workspace.documents.get(file)?.document;
      return answer({ engine: project.engine, setup: project.setup, file: project.locate(file)!, document });
    },
    async askWhenLoaded(uri, token, answer) {
      const about = { file: toPath(uri) };
      while (workspace.projectFor(about)?.busy && !token.isCancellationRequested) await workspace.scheduler.nextSlice();
      return token.isCancellationRequested ? null : context.ask(uri, answer);
    },
  };
  return context;
}
