/** The graph's webview, as a user reaches it. */
import { page, until } from '../harness/window';

export async function graphView() {
  const window = await page();
  const frame = await until(async () => {
    for (const each of window.frames()) if (await each.locator('#graph').isVisible()) return each;
  });
  /** Cytoscape leaves itself on its container. */
  const drawn = <T>(read: string) => frame.evaluate<T>(`(cy => ${read})(document.getElementById('graph')._cyreg.cy)`);
  return {
    frame,
    drawn,
    says: (id: string, text: string) => frame.locator(`#${id}`, { hasText: text }).waitFor(),
    async click(key: string) {
      const position = await drawn<{ x: number; y: number }>(`cy.$id('${key}').renderedPosition()`);
      await frame.locator('#graph').click({ position });
    },
  };
}
