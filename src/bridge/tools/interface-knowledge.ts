import { z } from 'zod';
import { readTool, text } from '../calls/read-tool';

const ADVICE = {
  position:
    "An element's top-left corner is its parent's size times `orientation`, plus `position`, less its own size times `origo`. Both anchors default to upper_left. A sliding window rests at `show_position`.",
  size: '`size` takes width and height, or x and y. 50% is a share of the parent, 50%% puts the far edge at that share, and a negative number stops short of the far edge. An icon is as large as one frame of its sprite, times `scale`.',
  order: "Later elements cover earlier ones. `margin` insets a container's children, and `clipping = yes` crops them.",
  sprites:
    '`spriteType` and `quadTextureSprite` name a sprite of a .gfx file, not a texture. `noOfFrames` cuts the texture into columns, and `frame` picks one, from 1. Use a corneredTileSpriteType for a background that must stretch.',
  text: '`text` and `buttonText` are localisation keys. `maxWidth` and `maxHeight` make the box, and `format` aligns in it. The game replaces many texts while it runs, and fills lists and grid boxes.',
  hiding:
    "The game looks up its own windows' elements by name, and may crash when one is missing. To hide one, keep its name and parent and move it far off the screen, as with position = { x = -9999 y = -9999 }.",
  overriding:
    "A .gui file at the same path replaces the game's whole file, so it must keep every window of that file, and be compared with it after each patch. Put new windows in a new file.",
  buttons:
    'A new button does nothing by itself. In Stellaris, an effectButtonType names an `effect` of common/button_effects, and an event shows a window through `custom_gui`. In HOI4, common/scripted_guis binds a window by `window_name`, and a button by an effect named <button>_click.',
};

export const queryInterfaceKnowledge = readTool({
  name: 'query_interface_knowledge',
  group: 'preview',
  description: `Advice on the old-style .gui files of HOI4, Stellaris and EU4. Topics: ${Object.keys(ADVICE).join(', ')}.`,
  input: z.object({ query: text('A topic, or words to look for. By default, everything').optional() }),
  async run({ query = '' }) {
    const words = query.toLowerCase().split(/\s+/);
    const all = Object.entries(ADVICE).map(([topic, advice]) => ({ topic, advice }));
    const found = all.filter(({ topic, advice }) =>
      words.some((word) => `${topic} ${advice}`.toLowerCase().includes(word)),
    );
    const summary =
      found.length > 0 ? `${found.length} of ${all.length} topics.` : 'No topic has those words, so here are all.';
    const basis = "Inferred from the games' files and modders' reports, and not confirmed in a running game.";
    return { summary, basis, topics: found.length > 0 ? found : all };
  },
});
