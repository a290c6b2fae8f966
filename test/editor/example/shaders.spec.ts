import assert from 'node:assert/strict';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { closeAll, open, ready, root, until } from '../harness/window';

describe('shaders', () => {
  after(async () => {
    await closeAll();
    rmSync(join(root, 'gfx/FX'), { recursive: true });
  });

  it('get an outline, and diagnostics before they are saved', async () => {
    await ready();
    mkdirSync(join(root, 'gfx/FX'), { recursive: true });
    writeFileSync(join(root, 'gfx/FX/beam.shader'), 'PixelShader = { MainCode Beam [[ ]] }\n');
    const editor = await open('gfx/FX/beam.shader');
    const { uri } = editor.document;
    await editor.edit((edit) => edit.insert(new vscode.Position(1, 0), 'Effect Light { PixelShader = Bean }'));
    const { message } = await until(() => vscode.languages.getDiagnostics(uri)[0]);
    assert.match(message, /"Bean". Did you mean "Beam"/);
    await until(async () => {
      const symbols = await vscode.commands.executeCommand<{ name: string }[]>(
        'vscode.executeDocumentSymbolProvider',
        uri,
      );
      return symbols.map(({ name }) => name).join() === 'Beam,Light';
    });
  });
});
