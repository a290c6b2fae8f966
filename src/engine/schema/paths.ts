import type { Node, Tree } from '../syntax/tree';
import { wordsAt } from '../syntax/reading';

/** Which files a type or complex enum is read from. Everything is in lower case. */
export interface PathFilter {
  folders: string[];
  strict: boolean;
  file?: string;
  extension?: string;
}

export interface Claim<T> {
  owner: T;
  /** The length of the folder that matched: longer is more specific. */
  depth: number;
}

export function readPathFilter(tree: Tree, node: Node): PathFilter {
  const words = (key: string): string[] => wordsAt(tree, node, key).map((word) => word.toLowerCase());
  const normalise = (path: string): string => path.replaceAll('\\', '/').replace(/^game(\/|$)|\/+$/g, '');
  return {
    folders: words('path').map(normalise),
    strict: words('path_strict')[0] === 'yes',
    file: words('path_file')[0],
    extension: words('path_extension')[0]?.replace(/^\.?/, '.'),
  };
}

/** Finds the owners of files. Folders repeat, so each is worked out once. */
export class Claims<T extends { paths: PathFilter }> {
  private readonly byFolder = new Map<string, Claim<T>[]>();

  constructor(private readonly owners: readonly T[]) {}

  of(path: string): Claim<T>[] {
    const slash = path.lastIndexOf('/');
    const claims = this.inFolder(path.slice(0, Math.max(slash, 0)));
    const takesFile = ({ owner: { paths } }: Claim<T>): boolean =>
      (paths.file === undefined || paths.file === path.slice(slash + 1)) && path.endsWith(paths.extension ?? '');
    return claims.every(takesFile) ? claims : claims.filter(takesFile);
  }

  inFolder(folder: string): Claim<T>[] {
    let claims = this.byFolder.get(folder);
    if (!claims) {
      claims = this.matching(
        (path, strict) => path === folder || (!strict && folder[path.length] === '/' && folder.startsWith(path)),
      );
      // Some rules reach their folder only because the original engine compares paths as plain prefixes.
      if (claims.every(({ depth }) => depth <= folder.indexOf('/'))) {
        claims = this.matching((path, strict) => path === folder || (!strict && folder.startsWith(path)));
      }
      this.byFolder.set(folder, claims);
    }
    return claims;
  }

  private matching(fits: (path: string, strict: boolean) => boolean): Claim<T>[] {
    const claims: Claim<T>[] = [];
    for (const owner of this.owners) {
      const { folders, strict } = owner.paths;
      let i = 0;
      while (i < folders.length && !fits(folders[i], strict)) i++;
      if (i < folders.length) claims.push({ owner, depth: folders[i].length });
    }
    return claims;
  }
}
