import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { modify } from 'jsonc-parser';
import { CodeActionKind, type CodeAction, type Position, type Range } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { FileEdit } from '../../engine/api';
import { SETTINGS_FILE, statOf } from '../../engine/setup-api';
import { toLspDiagnostic } from '../convert';
import { toWorkspaceEdit } from './edits';
import type { Feature, FeatureContext, Subject } from './feature';

const isAfter = (a: Position, b: Position): boolean =>
  a.line > b.line || (a.line === b.line && a.character > b.character);

/** An editor that can ask for a fix's edits later gets only titles at first: it asks at every move of the cursor. */
function actionsAt(context: FeatureContext, uri: string, range: Range, planned: string[] | undefined): CodeAction[] {
  const canCreate =
    context.client.capabilities.workspace?.workspaceEdit?.resourceOperations?.includes('create') ?? true;
  const actions = context.ask(uri, (subject): CodeAction[] => {
    const { engine, file, setup } = subject;
    const diagnostics = engine
      .diagnostics(file)
      .filter((each) => !isAfter(each.range.start, range.end) && !isAfter(range.start, each.range.end));
    const fixes = engine.query('quickFixes', {
      file,
      range,
      diagnostics,
      planned,
      textTemplate: setup.editing.textTemplate,
    });
    const offered = fixes.filter(({ edits }) => canCreate || !edits?.some(({ isNew }) => isNew));
    return [
      ...offered.map(({ title, diagnostic, isPreferred, edits }) => ({
        title,
        kind: CodeActionKind.QuickFix,
        isPreferred,
        diagnostics: diagnostic === undefined ? undefined : [toLspDiagnostic(diagnostics[diagnostic])],
        edit: edits && toWorkspaceEdit(context, edits),
        data: edits ? undefined : { uri, range },
      })),
      ...Array.from(new Set(diagnostics.map(({ code }) => code)), (code) => ignoreEverywhere(context, subject, code)),
    ];
  });
  return actions ?? [];
}

function ignoreEverywhere(context: FeatureContext, { setup }: Subject, code: string): CodeAction {
  const action = { title: `Ignore ${code} everywhere in this mod`, kind: CodeActionKind.QuickFix };
  if (context.client.hasOurCommands) {
    return { ...action, command: { title: action.title, command: 'cwtoolsBridge.ignoreCode', arguments: [code] } };
  }
  const file = join(setup.folders[0], SETTINGS_FILE);
  const isNew = !statOf(file);
  const document = TextDocument.create('', '', 0, isNew ? '' : new TextDecoder().decode(readFileSync(file)));
  const codes = [...setup.plan.settings.ignoredCodes, code];
  const edits: FileEdit['edits'] = modify(document.getText(), ['cwtools.errors.ignore'], codes, {
    formattingOptions: { insertSpaces: true, tabSize: 2 },
  }).map(({ offset, length, content }) => ({
    range: { start: document.positionAt(offset), end: document.positionAt(offset + length) },
    text: content,
  }));
  return { ...action, edit: toWorkspaceEdit(context, [{ file, isNew, edits }]) };
}

export const quickFixes: Feature = {
  capabilities: { codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix], resolveProvider: true } },
  register(context) {
    const { connection, client } = context;
    const resolves = client.capabilities.textDocument?.codeAction?.resolveSupport?.properties.includes('edit');
    connection.onCodeAction(({ textDocument: { uri }, range, context: asked }) =>
      (asked?.only?.includes(CodeActionKind.QuickFix) ?? true)
        ? actionsAt(context, uri, range, resolves ? [] : undefined)
        : [],
    );
    connection.onCodeActionResolve((action) => {
      const { uri, range } = action.data ?? {};
      return (
        (uri && actionsAt(context, uri, range, [action.title]).find(({ title }) => title === action.title)) ?? action
      );
    });
  },
};
