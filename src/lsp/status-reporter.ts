import type { Connection, WorkDoneProgressServerReporter } from 'vscode-languageserver';
import type { ProjectStatus } from './contract';

const INTERVAL_MS = 100;
const STEPS = { scanning: 'Finding files', indexing: 'Indexing', checking: 'Checking' };

/** Tells the client of changes in status, at most a few times a second, and shows progress while loading. */
export class StatusReporter {
  private timer?: NodeJS.Timeout;
  private sentAt = 0;
  private sent = '';
  private progress?: Promise<WorkDoneProgressServerReporter | undefined>;

  constructor(
    private readonly connection: Connection,
    private readonly statuses: () => ProjectStatus[],
  ) {}

  /** Sends at once, since the client waits for the end of a load. */
  loaded(): void {
    clearTimeout(this.timer);
    this.send();
  }

  changed(): void {
    this.timer ??= setTimeout(() => this.send(), Math.max(0, this.sentAt + INTERVAL_MS - performance.now()));
  }

  private send(): void {
    this.timer = undefined;
    const statuses = this.statuses();
    const text = JSON.stringify(statuses);
    if (text === this.sent) return;
    this.sent = text;
    this.sentAt = performance.now();
    void this.connection.sendNotification('cwtools/statusChanged', statuses);
    this.showProgress(statuses.find(({ phase }) => phase === 'rules' || phase === 'loading'));
  }

  private showProgress(status: ProjectStatus | undefined): void {
    if (!status) {
      void this.progress?.then((reporter) => reporter?.done());
      this.progress = undefined;
      return;
    }
    this.progress ??= this.connection.window.createWorkDoneProgress().then(
      (reporter) => {
        reporter.begin('CWTools', 0);
        return reporter;
      },
      () => undefined,
    );
    const { step, done = 0, total = 0 } = status.progress ?? {};
    // The percentage may not fall, so indexing and checking each get half.
    const percentage = (step === 'checking' ? 50 : 0) + (step === 'scanning' ? 0 : (50 * done) / (total || 1));
    const message = step ? STEPS[step] : 'Downloading rules';
    void this.progress.then((reporter) => reporter?.report(Math.floor(percentage), message));
  }
}
