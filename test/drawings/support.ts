import { createHash } from 'node:crypto';

/** The same bytes on every run. */
export const noise = (length: number) => createHash('shake256', { outputLength: length }).update('noise').digest();

export function dds(width: number, height: number, format, data: Buffer) {
  const { dxgi, fourCc = dxgi && 'DX10', bits = 0, masks = [] } = format;
  const header = Buffer.alloc(dxgi ? 148 : 128);
  header.write('DDS ');
  const fields = { 4: 124, 8: 0x1007, 12: height, 16: width, 76: 32, 80: fourCc ? 4 : 0x41, 88: bits, 108: 0x1000 };
  for (const [at, value] of Object.entries(fields)) header.writeUInt32LE(value, Number(at));
  masks.forEach((mask, i) => header.writeUInt32LE(mask, 92 + 4 * i));
  if (fourCc) header.write(fourCc, 84);
  if (dxgi) header.writeUInt32LE(dxgi, 128);
  return Buffer.concat([header, data]);
}

/** A row of square frames, each of one colour such as `ff0000`. */
export function texture(side: number, ...colours: string[]) {
  const row = colours.map((colour) => `${colour}ff`.repeat(side)).join('');
  const format = { bits: 32, masks: [0xff, 0xff00, 0xff0000, 0xff000000] };
  return dds(side * colours.length, side, format, Buffer.from(row.repeat(side), 'hex'));
}

export const RULES = `types = {
  ## type_key_filter = { shared_focus joint_focus }
  type[shared_focus] = { path = "game/common/national_focus" name_field = "id" }
  type[spriteType] = { path = "game/interface" path_extension = .gfx skip_root_key = spriteTypes name_field = "name" }
  ## type_key_filter = focus
  type[focus] = { path = "game/common/national_focus" skip_root_key = focus_tree name_field = "id" }
}
spriteType = {
  name = scalar
  textureFile = filepath
  ## cardinality = 0..1
  noOfFrames = int
}
focus = {
  id = scalar
  ## cardinality = 0..1
  icon = <spriteType>
  ## cardinality = 0..1
  cost = int
  ## cardinality = 0..inf
  enum[focus_field] = scalar
  ## cardinality = 0..inf
  enum[focus_block] = {
    ## cardinality = 0..inf
    scalar = scalar
  }
}
enums = {
  enum[focus_field] = { x y relative_position_id }
  enum[focus_block] = { prerequisite mutually_exclusive allow_branch }
}`;

export const FOCUSES = 'common/national_focus/coast.txt';

export const COAST = {
  [FOCUSES]: `@row = 1
focus_tree = {
	id = coast
	focus = { id = survey icon = GFX_lamp x = 4 y = 0 }
	focus = {
		id = tower # x = 9
		icon = GFX_nowhere
		x = -1 y = @row
		relative_position_id = survey
		prerequisite = { focus = survey }
		mutually_exclusive = { focus = ship }
	}
	focus = { id = ship x = 5 y = @row prerequisite = { focus = survey } mutually_exclusive = { focus = tower } }
	focus = { id = light x = 4 y = 2 prerequisite = { focus = tower focus = ship } }
	focus = { id = war x = 8 allow_branch = { has_war = yes } }
}
`,
  'interface/coast.gfx':
    'spriteTypes = { spriteType = { name = GFX_lamp textureFile = "gfx//Lamp.tga" noOfFrames = 2 } }',
  'gfx/lamp.dds': texture(40, 'ff0000', '00ff00'),
  'interface/coast.gui': `guiTypes = { containerWindowType = {
	name = harbour position = { x = 100 y = 50 } size = { width = 400 height = 200 }
	iconType = { name = lamp spriteType = GFX_lamp frame = 2 orientation = lower_right position = { x = -50 y = -50 } }
	containerWindowType = { name = page position = { x = 20 y = 10 } size = { width = 50%% height = -30 }
		iconType = { name = lamp spriteType = GFX_lamp orientation = center centerPosition = yes }
	}
	instantTextBoxType = { name = title text = survey maxWidth = 300 maxHeight = 20 }
} }`,
  'localisation/english/coast_l_english.yml':
    '\uFEFFl_english:\n survey:0 "Survey the §YCoast§!"\n ship:0 "</text><script>&\u0010"\n',
};
