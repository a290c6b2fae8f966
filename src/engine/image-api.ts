/** The engine's door for showing an image file, which needs no project. */
export { shrunk } from './images/bitmap';
export { decodeImage, MAX_IMAGE_BYTES, toDataUri } from './images/codecs';
