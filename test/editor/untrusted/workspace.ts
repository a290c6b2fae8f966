import { join } from 'node:path';
import { copyExample } from '../harness/workspaces';

/** The editor always trusts the window that runs tests, so the mod gets a window of its own. */
export default function (_folder: string, scratch: string) {
  copyExample(join(scratch, 'downloaded'));
  return { askTrust: true, settings: { 'security.workspace.trust.startupPrompt': 'never' } };
}
