/** SVG as text, in which a mod's words stay words. */

/** Also drops the characters that XML forbids. */
export const escaped = (text: string): string =>
  text.replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, '').replace(/[<>&"']/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** Attributes are escaped here. `content` is markup. */
export function tag(name: string, attributes: Record<string, string | number | undefined>, content = ''): string {
  let markup = `<${name}`;
  for (const key in attributes) {
    const value = attributes[key];
    if (value !== undefined)
      markup += ` ${key}="${typeof value === 'number' ? Math.round(value * 1000) / 1000 : escaped(value)}"`;
  }
  return content ? `${markup}>${content}</${name}>` : `${markup}/>`;
}

export const rectangle = (
  { x, y, width, height }: Record<'x' | 'y' | 'width' | 'height', number>,
  attributes: Record<string, string | number>,
): string => tag('rect', { x, y, width, height, ...attributes });
