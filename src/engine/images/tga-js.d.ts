declare module 'tga-js' {
  export default class TgaLoader {
    load(bytes: Uint8Array): void;
    getImageData<Target extends { data: Uint8Array }>(target: Target): Target;
  }
}
