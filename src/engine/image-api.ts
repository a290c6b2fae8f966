/** The engine's door for showing an image file and for writing SVG, which need no project. */
export { shrunk } from './images/bitmap';
export { decodeImage, MAX_IMAGE_BYTES, toDataUri } from './images/codecs';
export { escaped, rectangle, tag } from './images/svg';
