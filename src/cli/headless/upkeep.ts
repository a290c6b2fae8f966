/** The commands `overrides`, `log` and `update`. */
import { ask } from '../../bridge/calls/model';
import { shown } from '../../bridge/calls/paths';
import type { ToolContext } from '../../bridge/calls/tool';
import type { Update, UpdateOptions } from '../../bridge/host';
import { logReport, overridesSummary } from '../../bridge/upkeep/reports';
import { update, UPDATE_TOOL } from '../../bridge/upkeep/update';
import { pastWrites, undo } from '../../bridge/writes/undo';
import type { DefinitionOverride, FileOverride, LogEntry } from '../../lsp/contract';
import type { OnceOptions } from '../bridge-options';
import { runOnce } from './run-once';

const MOST_LISTED = 10;

function fileLines({ file, loser, by, winner, identical, dropped }: FileOverride): string[] {
  const how = identical ? 'has an identical copy of' : winner ? 'replaces' : 'hides, by replace_path,';
  const used = dropped.filter(({ usedBy }) => usedBy.length > 0);
  const others = dropped.filter(({ usedBy }) => usedBy.length === 0).map(({ id }) => id);
  const more = others.length > MOST_LISTED ? ` and ${others.length - MOST_LISTED} more` : '';
  return [
    `${file}: ${by} ${how} the file of ${loser.layer}`,
    ...used.map(({ type, id, usedBy: [use] }) => `  drops ${type} ${id}, still used at ${use.file}:${use.line}`),
    ...(others.length > 0 ? [`  drops ${others.slice(0, MOST_LISTED).join(', ')}${more}`] : []),
  ];
}

function definitionLines({ type, id, language, strategy, winner, losers, others }: DefinitionOverride): string[] {
  const undecided = strategy === 'error' ? 'clashes' : winner || strategy === 'merge' ? 'merges' : 'may win';
  const line = (verb: string, copy: DefinitionOverride['losers'][number]): string =>
    `  ${copy.layer} ${verb}: ${copy.file}:${copy.line}`;
  return [
    `${type} ${id}${language ? ` (${language})` : ''}`,
    ...(winner ? [line('wins', winner)] : []),
    ...others.map((copy) => line(undecided, copy)),
    ...losers.map((copy) => line('loses', copy)),
  ];
}

export async function overrides(mod: string, options: OnceOptions): Promise<void> {
  await runOnce(
    mod,
    options,
    async (context) => {
      const { totals, files, definitions } = await ask(context, 'overrides', undefined);
      return shown(context, { summary: overridesSummary(context, totals), files, definitions });
    },
    ({ files, definitions, summary }) =>
      [...files.flatMap(fileLines), ...definitions.flatMap(definitionLines), summary].join('\n'),
  );
}

function logLine({ message, count, owner, file, line, stale, placedBy }: LogEntry): string {
  const place = file ? `${file}${line ? `:${line}` : ''}: ` : '';
  const notes = [
    owner,
    count > 1 && `${count} times`,
    placedBy === 'id' && 'found by id',
    stale && 'file changed since',
  ];
  return `${place}[${notes.filter(Boolean).join(', ')}] ${message.replaceAll('\n', '\n    ')}`;
}

export async function log(mod: string, options: OnceOptions & { log?: string }): Promise<void> {
  await runOnce(
    mod,
    options,
    async (context) => {
      const { summary, logFile, entries } = await logReport(context, { log: options.log });
      return shown(context, { summary, logFile, entries });
    },
    ({ entries, logFile, summary }) => [...entries.map(logLine), `${logFile}: ${summary}`].join('\n'),
  );
}

export type UpdateCommandOptions = OnceOptions & UpdateOptions & { undo?: boolean };
type PrintedUpdate = Omit<Update, 'previews'>;

async function runUpdate(context: ToolContext, options: UpdateCommandOptions): Promise<PrintedUpdate> {
  if (options.undo) {
    const last = (await pastWrites(context)).find(({ record, undone }) => record?.tool === UPDATE_TOOL && !undone);
    if (!last) throw new Error('There is no update to undo.');
    await undo(context, last.id);
  }
  const { summary, files, diagnostics, writeId } = await update(context, options);
  const fromOne = diagnostics.map((each) => ({ ...each, line: each.line + 1, column: each.column + 1 }));
  return { summary, files, diagnostics: fromOne, writeId };
}

function updateText({ summary, files, diagnostics, writeId }: PrintedUpdate): string {
  const changed = files.filter(({ state }) => state !== 'unchanged');
  const ids = (verb: string, all: string[] = []): string[] =>
    all.length > 0 ? [`  the game ${verb} ${all.join(', ')}`] : [];
  return [
    ...changed.flatMap(({ file, state, added, removed, note }) => [
      `${file}: ${state}${note ? `. ${note}` : ''}`,
      ...ids('adds', added),
      ...ids('removes', removed),
    ]),
    ...diagnostics.map(
      ({ file, line, severity, code, message }) => `${file}:${line}: new ${severity} ${code}: ${message}`,
    ),
    summary,
    ...(!writeId && changed.some(({ state }) => state === 'merged')
      ? ['Nothing was written. Add --write to merge.']
      : []),
  ].join('\n');
}

export async function updateMod(mod: string, options: UpdateCommandOptions): Promise<void> {
  await runOnce(mod, options, (context) => runUpdate(context, options), updateText);
}
