/** What the language server and its clients say to each other beyond standard LSP. Files are absolute native paths. */
import type {
  EditOutcome,
  EditRequest,
  EditVerdict,
  Explanation,
  FileDiagnostics,
  FileState,
  Layer,
  Progress,
  QueryName,
  QueryParams,
  QueryResult,
  Row,
  Splice,
  Summary,
} from '../../engine/api';
import type { ArchiveRequest, Detection, Notice, RulesInfo, SetupInput } from '../../engine/setup-api';

export type * from '../../engine/api';
export type * from '../../engine/setup-api';

/** `folders` defaults to the workspace folders. Settings follow `workspace/didChangeConfiguration` afterwards. */
export interface InitializationOptions extends Partial<SetupInput> {
  /** The client only asks: publish no diagnostics, and look at the mod only for a request. */
  pullOnly?: boolean;
  /** The client is our extension, so completions and quick fixes may name its commands. */
  hasOurCommands?: boolean;
  /** The client answers `cwtools/fetchArchive`. */
  fetchesArchives?: boolean;
}

export interface ProjectStatus {
  /** The opened folder that this describes. */
  folder: string;
  detection: Detection;
  /** `idle`: the folder holds no project. */
  phase: 'idle' | 'rules' | 'loading' | 'ready' | 'failed';
  progress?: Progress;
  /** Why it failed. */
  error?: string;
  /** Changes are waiting to be checked. */
  busy: boolean;
  /** Rises with every change to the model and every explicit refresh. */
  epoch: number;
  layers: Layer[];
  rules?: RulesInfo;
  /** When the rules are downloaded: from where, and why this server's last attempt failed. */
  download?: { source: string; failure?: string };
  /** The game version that the mod declares. */
  supportedVersion?: string;
  /** The codes that the user's settings hide. */
  ignoredCodes?: readonly string[];
  notices: Notice[];
  summary?: Summary;
}

/** An answer that depends on the model says so when there is none yet, and is never an empty success. */
export type WhenReady<T> = { ready: true; value: T; status: ProjectStatus } | { ready: false; status: ProjectStatus };

export interface DiagnosticsReport {
  files: FileDiagnostics[];
  /** When one file was asked for. */
  state?: FileState;
  /** Files whose unsaved buffer counts although the disk has changed too. */
  conflicts: string[];
}

/**
 * A file's bytes: whole, or as what the disk holds with each round of splices applied in turn.
 * A request is answered with `null` when the disk does not hold bytes of that hash.
 */
export type SentBytes = { base64: string } | { sha256: string; rounds: Splice[][] };

export interface SqlQuery {
  sql: string;
  /** Rows to return, after passing over `skip`. */
  limit: number;
  skip?: number;
  /** When to end it. Filling the tables does not count. */
  seconds: number;
}

export type SqlOutcome =
  | { columns: string[]; rows: Row[]; totalCount: number }
  | { failed: 'sql_error' | 'timeout' | 'conflict' | 'cancelled'; message: string };

/** Each of these looks at the disk and at pending edits first, so the answer is current. */
export interface Requests {
  'cwtools/status': { params: { folder: string }; result: ProjectStatus };
  'cwtools/diagnostics': { params: { folder: string; file?: string }; result: WhenReady<DiagnosticsReport> };
  /** `alone`: look at these files and no others. */
  'cwtools/refresh': {
    params: { folder: string; files?: string[]; alone?: boolean };
    result: { baselineEpoch: number };
  };
  /** Depends on the given bytes alone, so it looks at no other file. */
  'cwtools/planEdit': {
    params: Omit<EditRequest, 'bytes' | 'saved'> & { folder: string; bytes: SentBytes; savedBase64?: string };
    result: WhenReady<EditOutcome> | null;
  };
  /** What a code means. It waits for no project. */
  'cwtools/explain': { params: { code: string }; result: Explanation | null };
  'cwtools/judge': {
    /** `text` for a buffer's content, `bytes` for a file's, neither for a deletion. */
    params: { folder: string; changes: { file: string; text?: string; bytes?: SentBytes }[]; toBeWritten?: boolean };
    result: WhenReady<EditVerdict> | null;
  };
  'cwtools/sql': { params: SqlQuery & { folder: string }; result: WhenReady<SqlOutcome> };
  /** Typed by {@link QueryRequest}. */
  'cwtools/query': { params: QueryRequest<QueryName>; result: WhenReady<QueryResult<QueryName>> };
  /** For the rules, the answer waits until their download has ended. */
  'cwtools/reload': { params: { what: 'rules' | 'cache' }; result: null };
}

/** What the server asks of a client that offers it. */
export interface ClientRequests {
  /** `null`: the archive still has that `etag`. `proxy`: the server is to fetch it itself, through that proxy. */
  'cwtools/fetchArchive': {
    params: ArchiveRequest;
    result: { base64: string; etag?: string } | { proxy: string } | null;
  };
}

interface QueryRequest<Q extends QueryName> {
  folder: string;
  name: Q;
  params: QueryParams<Q>;
}

export interface Notifications {
  /** To the client: one entry per opened folder, whenever any changes. */
  'cwtools/statusChanged': ProjectStatus[];
  /** To the server: LSP cannot say whether a buffer has unsaved changes. Without this, a change counts as unsaved. */
  'cwtools/bufferState': {
    uri: string;
    version: number;
    dirty: boolean;
    /** Given on opening alone: whether the disk changed under the unsaved text before this server started. */
    inConflict?: boolean;
  };
}
