/** Textures as PNG, for hovers and drawings. */
import { createHash } from 'node:crypto';
import { frameOf, shrunk } from '../../images/bitmap';
import { decodeImage, MAX_IMAGE_BYTES, toDataUri } from '../../images/codecs';
import type { Sprite } from '../../model/sprites';
import type { Project } from '../../resolve/project';
import { stampOf } from '../../vfs/stamp';

export interface Picture {
  /** It changes when the file does. */
  key: string;
  /** Of the frame in the texture. The PNG may be smaller. */
  width: number;
  height: number;
  dataUri: string;
}

const MOST_CACHED_CHARACTERS = 48 * 2 ** 20;

const cache = new Map<string, Picture>();
let cachedCharacters = 0;

/** One frame of a sprite, or the reason why it cannot be shown. */
export function pictureOf(project: Project, sprite: Sprite, frame: number, mostPixels: number): Picture | string {
  const { texture, frames } = sprite;
  if (!texture) return 'its texture is in no loaded folder';
  const stamp = stampOf(texture.absolute);
  const identity = [texture.absolute, stamp?.size, stamp?.modified, stamp?.changed, frame, frames, mostPixels].join();
  let picture = cache.get(identity);
  if (picture) return picture;
  const key = createHash('sha256').update(identity).digest('hex').slice(0, 16);
  try {
    const bitmap = frameOf(decodeImage(project.workspace.readAsset(texture, MAX_IMAGE_BYTES)), frame, frames);
    picture = { key, width: bitmap.width, height: bitmap.height, dataUri: toDataUri(shrunk(bitmap, mostPixels)) };
  } catch (error) {
    return (error as Error).message;
  }
  if ((cachedCharacters += picture.dataUri.length) > MOST_CACHED_CHARACTERS) {
    cache.clear();
    cachedCharacters = picture.dataUri.length;
  }
  if (!stamp?.recent) cache.set(identity, picture);
  return picture;
}
