/** Copies of a game, such as the one in a mod's CI, often hold only its script. A name of what they lack is not wrong. */

/** The top-level folders of art and sound, and of the script that names them. */
const MEDIA_FOLDERS = new Set(['gfx', 'interface', 'gui', 'portraits', 'flags', 'fonts', 'sound', 'music']);
const IMAGE = /\.(dds|tga|png|bmp|jpe?g)$/;
const AUDIO = /\.(wav|ogg|mp3|bank)$/;
const OTHER_MEDIA = /\.(mesh|anim|fnt|ttf|otf|bk2)$/;

const MEDIA = new RegExp([IMAGE, AUDIO, OTHER_MEDIA].map(({ source }) => source).join('|'), 'i');

/** Art, sound, models and fonts. */
export const isMedia = (path: string): boolean => MEDIA.test(path);

const topOf = (key: string): string => key.slice(0, (key + '/').indexOf('/'));

/** Such as `gfx/image`. For script and any other text, just the top-level folder. */
function kindOf(key: string, top: string): string {
  const medium = IMAGE.test(key) ? 'image' : AUDIO.test(key) ? 'audio' : OTHER_MEDIA.exec(key)?.[1];
  return medium ? `${top}/${medium}` : top;
}

/** Which kinds of media the loaded game has on disk. Paths are logical, in lower case and without a content root. */
export class GameCopy {
  /** Grows whenever an answer may have changed. The first scan leaves it at 0. */
  revision = 0;
  private readonly counts = new Map<string, number>();

  /** With no game, it lacks nothing: the plan then says whether names are open. */
  constructor(readonly isLoaded: boolean) {}

  /** Files of the game like this one came or went. True when they are the first or the last of their kind. */
  count(key: string, change: number): boolean {
    const top = topOf(key);
    if (!MEDIA_FOLDERS.has(top)) return false;
    const kind = kindOf(key, top);
    const isNews = [...new Set([top, kind])].filter((each) => this.add(each, change)).length > 0;
    if (isNews) this.revision++;
    return isNews;
  }

  lacksFilesLike(key: string): boolean {
    const top = topOf(key);
    return this.isLoaded && MEDIA_FOLDERS.has(top) && !this.counts.get(kindOf(key, top));
  }

  /** A copy without art has no DLC either, and DLC define sprites, models and sounds of their own. */
  lacksDefinitionsIn(folder: string): boolean {
    return this.lacksFilesLike(folder) || (MEDIA_FOLDERS.has(topOf(folder)) && this.lacksFilesLike('gfx/any.dds'));
  }

  private add(kind: string, change: number): boolean {
    const before = this.counts.get(kind) ?? 0;
    this.counts.set(kind, before + change);
    return before === 0 || before + change === 0;
  }
}
