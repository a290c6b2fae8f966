// Runs in the extension host: saves our row of the editor's "Startup Performance" report.
const { writeFileSync } = process.getBuiltinModule('node:fs');
const { setTimeout: pause } = process.getBuiltinModule('node:timers/promises');
const vscode = module.require('vscode');

exports.run = async () => {
  const extension = vscode.extensions.getExtension('cwtools-bridge.cwtools-bridge');
  for (let tries = 0; tries < 300; tries++) {
    await pause(200);
    if (!extension.isActive) continue;
    await vscode.commands.executeCommand('perfview.show');
    const lines = vscode.window.activeTextEditor?.document.getText().split('\n') ?? [];
    const row = lines.find((line) => line.startsWith(`| ${extension.id}`));
    if (row) return writeFileSync(process.env.CWTOOLS_BENCH_REPORT, row);
  }
};
