import type { GameId, Severity, Summary } from '../../engine/api';
import type { Notice, RulesInfo } from '../../engine/setup-api';

export const FORMATS = ['text', 'json', 'sarif', 'github'] as const;
export type Format = (typeof FORMATS)[number];

/** Most severe first. */
export const SEVERITIES: readonly Severity[] = ['error', 'warning', 'info', 'hint'];

/** A diagnostic as it is printed: the file relative to the mod, with forward slashes; lines and columns from 1. */
export interface Finding {
  file: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
  severity: Severity;
  code: string;
  message: string;
}

export interface ProjectReport {
  game: GameId;
  /** What was recognised and why. */
  reason: string;
  supportedVersion?: string;
  rules?: RulesInfo;
  notices: Notice[];
}

/** Its counts by severity are those of the findings that are printed. */
export interface ReportSummary extends Summary {
  belowMinSeverity: number;
  baselined: number;
  projects: ProjectReport[];
}

interface Report {
  /** The folder that files are relative to. */
  root: string;
  diagnostics: Finding[];
  summary: ReportSummary;
}

export type Writer = (report: Report) => string;
