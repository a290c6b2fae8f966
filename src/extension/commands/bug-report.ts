import { homedir } from 'node:os';
import { env, l10n, version, window, workspace } from 'vscode';
import { otherExtensions } from '../other-extensions';
import type { Session } from '../session';
import { userSettings } from '../settings';

/** Built from named facts, none of which holds a token. */
export async function copyBugReport({ context, server, projects, bridges }: Session): Promise<void> {
  const facts = {
    extension: context.extension.packageJSON.version,
    editor: `${env.appName} ${version}${env.remoteName ? ' (remote)' : ''}`,
    system: `${process.platform} ${process.arch}, Node ${process.version}`,
    trusted: workspace.isTrusted,
    otherExtensions: otherExtensions(),
    server: { ...server.state, external: server.external },
    projects: projects.map((project) => ({
      ...project,
      bridge: bridges.get(project.folder) ? 'running' : (bridges.failures.get(project.folder) ?? 'off'),
    })),
    settings: userSettings(),
  };
  await env.clipboard.writeText(`\`\`\`json\n${JSON.stringify(facts, anonymise, 2)}\n\`\`\`\n`);
  void window.showInformationMessage(l10n.t('The bug report is on the clipboard. It holds no token.'));
}

function anonymise(_key: string, value: unknown): unknown {
  if (typeof value !== 'string') return value;
  // The editor spells drive letters in lower case, the system in upper case.
  const home = new RegExp(homedir().replace(/\W/g, '\\$&'), 'gi');
  return value.replace(home, '~').replace(/(?<=:\/\/)[^/@\s]+@/g, '');
}
