import { copyExample } from '../harness/workspaces';

export default (folder) => copyExample(folder);
