/** The graph's webview, as a user reaches it. */
import { page, until } from '../harness/window';

export async function graphView() {
  const window = await page();
  const frame = await until(async () => {
    for (const each of window.frames()) if (await each.locator('#stage').isVisible()) return each;
  });
  const box = (id: string) => frame.locator('[data-item]', { has: frame.locator(`text:text-is("${id}")`) });
  return {
    frame,
    box,
    says: (id: string, text: string) => frame.locator(`#${id}`, { hasText: text }).waitFor(),
    scale: async () => Number(/scale\((.*?)\)/.exec(await frame.locator('#view').getAttribute('transform'))[1]),
  };
}
