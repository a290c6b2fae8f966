import { workspace } from 'vscode';
import { type Detection, detectProject } from '../engine/setup-api';
import { userSettings } from './settings';

/** An opened folder and what it holds. */
export interface Project {
  folder: string;
  detection: Detection;
}

export function detectFolders(): Project[] {
  return (workspace.workspaceFolders ?? [])
    .filter(({ uri }) => uri.scheme === 'file')
    .map(({ uri }) => ({ folder: uri.fsPath, detection: detectProject(uri.fsPath, userSettings()) }));
}

/** Worth a server and a bridge. */
export function isServed({ detection }: Project): boolean {
  return detection.kind !== 'unsupported' && detection.kind !== 'ambiguous';
}

export function rootOf({ folder, detection }: Project): string {
  return detection.matchedAt ?? folder;
}
