import { isAbsolute, join, relative } from 'node:path';
import { styleText } from 'node:util';
import { GAMES, isWithin } from '../../../engine/setup-api';
import type { ProjectReport, ReportSummary, Writer } from '../report';

const COLOURS = { error: 'red', warning: 'yellow', info: 'blue', hint: 'gray' } as const;

const count = (n: number, noun: string): string => `${n} ${noun}${n === 1 ? '' : 's'}`;

/** A mod's text must not drive the terminal. */
const printable = (text: string): string => text.replace(/\p{Cc}/gu, '\uFFFD');

/** A path that a terminal or a CI runner can follow from where the command ran. */
export function fromHere(root: string, file: string): string {
  const path = isAbsolute(file) ? file : join(root, file);
  return isWithin(process.cwd(), path) ? relative(process.cwd(), path) : path;
}

function projectLines({ game, reason, supportedVersion, rules, notices }: ProjectReport): string[] {
  const facts = [
    rules && `Rules: ${rules.source === 'local' ? rules.folder : rules.source} (${rules.date?.slice(0, 10)}).`,
    supportedVersion && `The mod is for ${GAMES[game].footprint ? GAMES[game].title : 'version'} ${supportedVersion}.`,
  ];
  return [reason, facts.filter(Boolean).join(' '), ...notices.map(({ message }) => message)];
}

export function summaryLines(summary: ReportSummary): string[] {
  const { files, errors, warnings, infos, hints, unchecked, baselined, belowMinSeverity } = summary;
  const suppressed = Object.values(summary.suppressed).reduce((sum, n) => sum + n, 0);
  const hidden = [
    suppressed && `${suppressed} by settings and comments`,
    baselined && `${baselined} by the baseline`,
    belowMinSeverity && `${belowMinSeverity} by --min-severity`,
  ].filter(Boolean);
  const found = [
    count(errors, 'error'),
    count(warnings, 'warning'),
    infos && `${infos} info`,
    hints && count(hints, 'hint'),
  ];
  return [
    ...summary.projects.flatMap(projectLines),
    unchecked > 0
      ? `Unchecked: ${count(unchecked, 'reference')} that only the game or a dependency could confirm.`
      : '',
    hidden.length > 0 ? `Hidden: ${hidden.join(', ')}.` : '',
    `${count(files, 'file')} checked: ${found.filter(Boolean).join(', ')}.`,
  ]
    .filter(Boolean)
    .map(printable);
}

export const writeText: Writer = ({ root, diagnostics, summary }) => {
  const coloured = process.stdout.isTTY && process.stdout.hasColors();
  const paths = new Map<string, string>();
  const lines = diagnostics.map(({ file, line, column, severity, code, message }) => {
    if (!paths.has(file)) paths.set(file, printable(fromHere(root, file)));
    const label = coloured ? styleText(COLOURS[severity], severity) : severity;
    return `${paths.get(file)}:${line}:${column}: ${label} ${code}: ${printable(message)}`;
  });
  return [...lines, ...(lines.length > 0 ? [''] : []), ...summaryLines(summary)].join('\n');
};
