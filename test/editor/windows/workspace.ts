import { join } from 'node:path';
import { copyExample } from '../harness/workspaces';

export default function (folder: string, scratch: string) {
  copyExample(folder);
  copyExample(join(scratch, 'second'));
}
