import { realpathSync, statfsSync } from 'node:fs';

/** Linux's numbers for ext4, Btrfs, XFS, ZFS, F2FS, tmpfs and OverlayFS. */
const LOCAL_FILE_SYSTEMS = [0xef53, 0x9123683e, 0x58465342, 0x2fc12fc1, 0xf2f52010, 0x01021994, 0x794c7630];

/**
 * Whether a watcher of this folder has its news by the time that the write has ended. That is not so on macOS, which
 * gathers news for a while, nor on a network share or on a Windows drive under WSL, which may never send any.
 */
export function reportsChangesAtOnce(folder: string): boolean {
  try {
    if (process.platform === 'win32') return !realpathSync.native(folder).startsWith('\\\\');
    return process.platform === 'linux' && LOCAL_FILE_SYSTEMS.includes(statfsSync(folder).type >>> 0);
  } catch {
    return false;
  }
}
