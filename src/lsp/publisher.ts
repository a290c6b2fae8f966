import { createHash } from 'node:crypto';
import { setTimeout as pause } from 'node:timers/promises';
import type { Connection } from 'vscode-languageserver';
import type { Diagnostic } from '../engine/api';
import { toLspDiagnostic } from './convert';
import type { Documents } from './documents';
import { fileKey, toUri } from './paths';

/** The editor gets a breath after this many diagnostics or files. */
const BATCH_SIZE = 1000;
const BATCH_PAUSE_MS = 5;

/** Undefined when the answer has to wait. */
type DiagnosticsOf = (file: string, isOpen: boolean) => Diagnostic[] | undefined;

/** Pushes diagnostics: open files at once, closed ones as fast as the client reads, and of those only changes. */
export class Publisher {
  private readonly shown = new Map<string, { file: string; digest: string }>();
  private readonly pending = new Map<string, string>();
  /** An editor moves its markers with each edit, so it needs an answer even when that is the same as before. */
  private readonly edited = new Set<string>();
  private draining = false;
  private drainAgain = false;

  constructor(
    private readonly connection: Connection,
    private readonly documents: Documents,
    private readonly diagnosticsOf: DiagnosticsOf,
  ) {}

  mark(files: Iterable<string>): void {
    for (const file of files) this.pending.set(fileKey(file), file);
  }

  markEdited(file: string): void {
    this.mark([file]);
    this.edited.add(fileKey(file));
  }

  markAllShown(): void {
    this.mark([...this.shown.values()].map(({ file }) => file));
  }

  publishOpenFiles(): void {
    for (const { file } of this.documents.all) {
      if (this.pending.has(fileKey(file))) void this.publish(file);
    }
  }

  async publishAll(): Promise<void> {
    this.publishOpenFiles();
    this.drainAgain = true;
    if (this.draining) return;
    this.draining = true;
    let batch = 0;
    while (this.drainAgain) {
      this.drainAgain = false;
      for (const file of this.pending.values()) {
        batch += 1 + (await this.publish(file));
        if (batch < BATCH_SIZE) continue;
        batch = 0;
        await pause(BATCH_PAUSE_MS);
      }
    }
    this.draining = false;
  }

  /** Resolves to the number of diagnostics sent, once they are written. */
  private async publish(file: string): Promise<number> {
    const key = fileKey(file);
    try {
      const document = this.documents.get(file)?.document;
      const diagnostics = this.diagnosticsOf(file, document !== undefined)?.map(toLspDiagnostic);
      if (!diagnostics) return 0;
      this.pending.delete(key);
      const digest = diagnostics.length > 0 && createHash('sha1').update(JSON.stringify(diagnostics)).digest('base64');
      if (!this.edited.delete(key) && digest === (this.shown.get(key)?.digest ?? false)) return 0;
      if (digest) this.shown.set(key, { file, digest });
      else this.shown.delete(key);
      const uri = document?.uri ?? toUri(file);
      await this.connection.sendDiagnostics({ uri, version: document?.version, diagnostics });
      return diagnostics.length;
    } catch (error) {
      this.pending.delete(key);
      this.connection.console.error(`Could not publish the diagnostics of ${file}: ${String(error)}`);
      return 0;
    }
  }
}
