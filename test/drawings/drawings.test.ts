import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { decodeImage } from '../../src/engine/image-api';
import { engineOn } from '../support/engine';
import { writeFiles } from '../support/files';
import { COAST, FOCUSES, RULES, texture } from './support';

function modWith(files, game = 'hoi4') {
  const { engine, root } = engineOn({ 'rules/a.cwt': RULES, ...files }, { game } as any);
  const draw = (path: string, more = {}) => engine.query('drawing', { file: join(root, path), ...more }) as any;
  return {
    engine,
    root,
    draw,
    corners: (path: string, more = {}) => draw(path, more).items.map(({ id, x, y }) => `${id} ${x},${y}`),
    moved(path: string, item: string, x: number, y: number, more = {}) {
      const { edits } = engine.query('moveItem', { file: join(root, path), item, by: { x, y }, ...more }) as any;
      return TextDocument.applyEdits(
        TextDocument.create('', '', 0, files[path]),
        edits.map(({ range, text }) => ({ range, newText: text })),
      );
    },
  };
}

const firstPixel = (text: string) =>
  decodeImage(Buffer.from(/base64,([\w+/=]+)/.exec(text)[1], 'base64')).data.toString('hex', 0, 3);

describe('a focus tree', () => {
  it('has its focuses in their cells, both kinds of link, names and icons', () => {
    const { draw, corners } = modWith(COAST);
    const { markup, pictures, items, missingArt } = draw(FOCUSES);
    expect(corners(FOCUSES)).toEqual(['survey 384,0', 'tower 288,130', 'ship 480,130', 'light 384,260']);
    expect(
      markup
        .match(/(?<=class=")(needs|excl)[^"]*/g)
        .sort()
        .join(),
    ).toBe('excludes,needs,needs,needs-one,needs-one');
    expect(items[0].label).toBe('Survey the Coast');
    expect(Object.values(pictures).map(firstPixel)).toEqual(['ff0000']);
    expect(missingArt).toEqual([{ name: 'GFX_nowhere', reason: 'no loaded file defines it' }]);
    expect(markup).toContain('>nowhere</text>');
    expect(markup).not.toContain('<script');
    expect(markup).not.toContain('\u0010');
    expect(Object.values(draw(FOCUSES, { knownPictures: Object.keys(pictures) }).pictures)).toEqual(['']);
  });

  it('offers its conditions as switches', () => {
    const { draw, corners } = modWith(COAST);
    expect(draw(FOCUSES).switches).toEqual([{ name: 'has_war = yes', isOn: false }]);
    expect(corners(FOCUSES, { switches: { 'has_war = yes': true } })).toContain('war 768,0');
  });

  it("starts with the game rules' defaults, and counts what is hidden", () => {
    const branch = (option: string) =>
      `focus = { id = ${option} allow_branch = { has_game_rule = { rule = seas option = ${option} } } }`;
    const { items, hidden } = modWith({
      [FOCUSES]: `focus_tree = { ${branch('calm')} ${branch('rough')} }`,
      'common/game_rules/a.txt': 'seas = { option = { name = calm } default = { name = rough } }',
    }).draw(FOCUSES);
    expect([items.map(({ id }) => id), hidden]).toEqual([['rough'], 1]);
  });

  it('reads a constant whose name is a number', () => {
    const script = '@1936 = 2 @1936_b = @[ 3 ] focus_tree = { focus = { id = a x = @1936_b y = @1936 } }';
    expect(modWith({ [FOCUSES]: script }).corners(FOCUSES)).toEqual(['a 288,260']);
  });

  it("names a focus by a scripted text's default", () => {
    const { items } = modWith({
      [FOCUSES]: 'focus_tree = { focus = { id = a } }',
      'common/scripted_localisation/a.txt': `defined_text = { name = GetOther text = { localization_key = a } }
        defined_text = { name = GetShip text = { trigger = { tag = SWE } localization_key = a } text = { localization_key = b } }`,
      'localisation/a_l_english.yml':
        '\uFEFFl_english:\n a:0 "@SWE [Root.GetShip] [?THIS.count|0] [Root.GetName]"\n b:0 "Vasa"',
    }).draw(FOCUSES);
    expect(items[0].label).toBe('Vasa 0 [Root.GetName]');
  });

  it('follows unsaved text, however much of it is typed', () => {
    const { engine, root, draw, corners } = modWith(COAST);
    const text = COAST[FOCUSES];
    for (let length = text.indexOf('coast'); length < text.length; length += 7) {
      engine.setBuffer(join(root, FOCUSES), text.slice(0, length), true);
      expect(draw(FOCUSES).markup).not.toMatch(/NaN|Infinity/);
    }
    engine.setBuffer(join(root, FOCUSES), text.slice(0, text.indexOf('prerequisite')), true);
    expect(corners(FOCUSES)).toEqual(['survey 384,0', 'tower 288,130']);
  });

  it.each([
    ['x = 1 y = 2', 'x = 3 y = 1'],
    ['x="1"\r\ny\t= 2 # é', 'x=3\r\ny\t= 1 # é'],
    ['y = 2', 'y = 1', ' x = 2'],
    ['x = @shared y = @two', 'x = 3 y = @one'],
  ])('moves a focus with %j by its numbers alone', (before, after, added = '') => {
    const script = (numbers: string, lead = '') => `@shared = 1 @one = 1 @two = 2 focus_tree = {
      focus = { id = anchor x = @shared y = @one }
      focus = {${lead} id = a relative_position_id = anchor ${numbers}
    } }`;
    expect(modWith({ [FOCUSES]: script(before) }).moved(FOCUSES, 'a', 200, -120)).toBe(script(after, added));
  });

  it('changes a constant that only the moved focus uses', () => {
    const script = (x: number) => `@own = ${x} focus_tree = { focus = { id = a x = @own } }`;
    expect(modWith({ [FOCUSES]: script(1) }).moved(FOCUSES, 'a', 96, 0)).toBe(script(2));
  });

  it("does not move the game's focuses", () => {
    const { engine, root } = modWith({
      [FOCUSES]: 'focus_tree = { shared_focus = a }',
      'game/common/national_focus/shared.txt': 'shared_focus = { id = a x = 1 }',
    });
    const answer = engine.query('moveItem', { file: join(root, FOCUSES), item: 'a', by: { x: 96, y: 0 } });
    expect(answer).toMatchObject({ miss: { code: 'not_movable' } });
  });
});

describe('other trees', () => {
  it("places HOI4's technologies in the grid box of their root", () => {
    const path = 'common/technologies/a.txt';
    const script = (y: number) => `technologies = {
      oars = { path = { leads_to_tech = sails } folder = { name = sea position = { x = 0 y = 0 } } }
      sails = { folder = { name = sea position = { x = 1 y = ${y} } } }
      kites = { folder = { name = air } } }`;
    const { draw, corners, moved } = modWith({
      [path]: script(2),
      'interface/countrytechtreeview.gui': `guiTypes = { containerWindowType = { containerWindowType = { name = sea
        gridBoxType = { name = oars_tree position = { x = 98 y = 8 } size = { width = 100 height = 140 } slotsize = { width = 80 height = 70 } format = "LEFT" } } } }`,
    });
    expect(draw(path).ids).toEqual(['sea', 'air']);
    expect(corners(path)).toEqual(['oars 100,45', 'sails 260,115']);
    expect(corners(path, { id: 'air' })).toHaveLength(1);
    expect(moved(path, 'sails', 80, 0)).toBe(script(3));
  });

  it("gives a technology its folder's only card, whatever it enables", () => {
    const path = 'common/technologies/a.txt';
    const { items } = modWith({
      [path]: 'technologies = { oars = { folder = { name = sea } } }',
      'interface/countrytechtreeview.gui':
        'guiTypes = { containerWindowType = { name = techtree_sea_item size = { width = 150 height = 80 } } }',
    }).draw(path);
    expect(items).toMatchObject([{ width: 150, height: 80 }]);
  });

  it('hides no mission under another of its series', () => {
    const { corners } = modWith({ 'missions/a.txt': 's = { a = { position = 1 } b = { position = 1 } }' }, 'eu4');
    expect(corners('missions/a.txt')).toEqual(['a 0,0', 'b 0,152']);
  });

  it("shows one of EU4's alternative series at a time", () => {
    const { corners } = modWith(
      {
        'missions/a.txt': `first = { slot = 2 potential = { tag = SWE } a = { position = 2 } b = { } }
          other = { slot = 2 c = { position = 3 } }
          foreign = { slot = 1 potential = { tag = DAN } d = { } }`,
      },
      'eu4',
    );
    expect(corners('missions/a.txt')).toEqual(['a 128,152', 'b 128,304']);
    expect(corners('missions/a.txt', { switches: { first: false } })).toEqual(['c 128,304']);
  });

  it("sorts Stellaris's technologies by tier and area", () => {
    const path = 'common/technology/a.txt';
    const { corners, draw } = modWith(
      {
        [path]: `c = { area = physics tier = 1 prerequisites = { OR = { a b } } }
          a = { area = physics tier = 0 } b = { area = society tier = 0 prerequisites = { "a" } }`,
        'gfx/interface/icons/technologies/a.dds': texture(4, '0000ff'),
      },
      'stellaris',
    );
    expect(corners(path)).toEqual(['a 0,0', 'c 560,0', 'b 280,136']);
    expect(Object.values(draw(path).pictures).map(firstPixel)).toEqual(['0000ff']);
  });
});

describe('a window', () => {
  const path = 'interface/coast.gui';

  it('is laid out by orientation, shares and frames', () => {
    const { items, pictures } = modWith(COAST).draw(path);
    expect(items.map(({ id, x, y, width, height }) => `${id} ${x},${y} ${width}x${height}`)).toEqual([
      'harbour 100,50 400x200',
      'lamp 450,200 40x40',
      'page 120,60 180x160',
      'lamp#2 190,120 40x40',
      'title 100,50 300x20',
    ]);
    expect(Object.values(pictures).map(firstPixel)).toEqual(['00ff00', 'ff0000']);
  });

  it('is the fullest of its file, and takes in all of a background that does not stretch', () => {
    const windows = `guiTypes = { containerWindowType = { name = row }
      containerWindowType = { name = main size = { width = 10 height = 10 } background = { quadTextureSprite = GFX_lamp } } }`;
    const { id, items } = modWith({ ...COAST, [path]: windows }).draw(path);
    expect([id, items[1].width]).toEqual(['main', 40]);
  });

  it('gives a moved element the position that it lacks', () => {
    expect(modWith(COAST).moved(path, 'title', 7, 0)).toBe(
      COAST[path].replace('{ name = title', '{ position = { x = 7 y = 0 } name = title'),
    );
  });
});

describe('a hover', () => {
  const hoverOn = ({ engine, root }, path: string, word: string) => {
    const position = TextDocument.create('', '', 0, COAST[path]).positionAt(COAST[path].indexOf(word) + 1);
    return engine.query('hover', { file: join(root, path), position }).markdown;
  };

  it("shows a sprite's first frame and a texture, as they now are", () => {
    const mod = modWith(COAST);
    expect(hoverOn(mod, FOCUSES, 'GFX_lamp')).toContain('40 × 40, the first of 2 frames');
    expect(hoverOn(mod, 'interface/coast.gfx', 'gfx//')).toContain('80 × 40');
    writeFiles(mod.root, { 'gfx/lamp.dds': texture(40, '123456', '00ff00') });
    expect(firstPixel(hoverOn(mod, FOCUSES, 'GFX_lamp'))).toBe('123456');
    writeFiles(mod.root, { 'gfx/lamp.dds': texture(40, '123456').subarray(0, 200) });
    expect(hoverOn(mod, FOCUSES, 'GFX_lamp')).toContain('cannot be shown: it is cut short');
  });
});
