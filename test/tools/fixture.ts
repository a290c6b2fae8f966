import { cpSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect } from 'vitest';
import { type Served, startServe } from '../support/bridge';
import { BOM, writeFiles } from '../support/files';

export const EVENTS = 'events/lighthouse_events.txt';
export const EFFECTS = 'common/scripted_effects/lighthouse_effects.txt';
export const STORM = 'events/storm.txt';
export const TECHS = 'common/technology/zz_mod.txt';

const RULES = `
types = {
	type[technology] = {
		path = "game/common/technology"
		localisation = {
			## primary
			name = "$"
		}
	}
	type[sprite] = { path = "game/interface" skip_root_key = spriteTypes name_field = name }
	type[sound] = { path = "game/sound" name_field = name }
}
enums = { complex_enum[tags] = { path = "game/common/tags" start_from_root = yes name = { enum_name = scalar } } }
technology = {
	cost = int
	## cardinality = 0..1
	tier = int
	## cardinality = 0..1
	icon = <sprite>
	## cardinality = 0..1
	prerequisites = {
		## cardinality = 0..inf
		<technology>
	}
}
sprite = { name = scalar texturefile = filepath }
sound = { name = scalar file = scalar }
### Remembers this scope.
alias[effect:save_event_target_as] = value_set[event_target]
alias[effect:play_sound] = <sound>
### Runs for each country in the galaxy.
## push_scope = country
alias[effect:every_country] = { alias_name[effect] = alias_match_left[effect] }
## scope = country
## push_scope = planet
alias[effect:every_owned_planet] = { alias_name[effect] = alias_match_left[effect] }
## scope = country
## push_scope = planet
alias[trigger:any_owned_planet] = { alias_name[trigger] = alias_match_left[trigger] }
alias[effect:while] = {
	## cardinality = 0..1
	count = int
	## cardinality = 0..1
	limit = { alias_name[trigger] = alias_match_left[trigger] }
	alias_name[effect] = alias_match_left[effect]
}
modifier_categories = { Ships = { supported_scopes = { country } } }
modifiers = { ship_speed_mult = Ships }
priorities = { "common/static_modifiers" = DUPL }
`;

const FILES = {
  'rules/extra.cwt': RULES,
  'game/common/technology/00_base.txt':
    'tech_lasers = {\n\tcost = 100\n\ttier = 1\n\tprerequisites = { tech_optics }\n}\ntech_optics = { cost = 10 }\n',
  'game/common/technology/01_replaced.txt': 'tech_sails = { cost = 5 tier = 1 }\n',
  'game/common/scripted_variables/00_base.txt': '@base_cost = 40\n',
  'game/events/base.txt': 'country_event = { id = base.1 is_triggered_only = yes }\n',
  'game/interface/base.gfx':
    'spriteTypes = { spriteType = { name = GFX_evt_space_storm texturefile = "gfx/storm.dds" } }\n',
  'game/common/tags/a.txt': 'POR = portugal\n',
  'game/gfx/storm.dds': '',
  'game/localisation/english/base_l_english.yml': `${BOM}l_english:\n tech_lasers:0 "Lasers"\n`,
  [`mod/${TECHS}`]: `@beacon_cost = 250
tech_lasers = {
	cost = 80
	icon = GFX_beacon
	prerequisites = { tech_optics tech_sails }
}
tech_beacon = { cost = @beacon_cost icon = GFX_becon prerequisites = { tech_lasers } }
`,
  'mod/common/technology/01_replaced.txt': 'tech_sails = { tier = 1 cost = 5 }\n',
  'mod/common/scripted_effects/storm.txt': `storm_everyone = {
	every_country = {
		every_country = { lighthouse_pay_out = { AMOUNT = 1 } }
	}
}
storm_call = { country_event = { id = $EVENT$ } }
`,
  'mod/common/inline_scripts/storm/pay.txt':
    'add_resource = { $RESOURCE$ = $AMOUNT|5$ }\nset_country_flag = paid_$RESOURCE$\n',
  'mod/common/inline_scripts/storm/event.txt': 'country_event = { id = storm.$N$ is_triggered_only = yes }\n',
  'mod/common/unruled/notes.txt': 'note = { run = lighthouse_pay_out }\n',
  [`mod/${STORM}`]: `namespace = storm
country_event = {
	id = storm.1
	title = storm.1.name
	immediate = {
		capital_scope = {
			save_event_target_as = storm_eye
			set_country_flag = wrong_place
		}
		event_target:storm_eye = { set_planet_flag = battered }
		while = { limit = { is_ai = yes } storm_everyone = yes }
		country_event = { id = storm.1 days = 30 }
		country_event = { id = lighthouse.3 }
		storm_call = { EVENT = base.1 }
		inline_script = { script = storm/pay RESOURCE = energy }
		inline_script = { script = storm/pay COLOUR = red }
	}
}
inline_script = { script = storm/event N = 7 }
`,
  'mod/interface/beacon.gfx':
    'spriteTypes = {\n\tspriteType = { name = GFX_beacon texturefile = "gfx/beacon.dds" }\n}\n',
  'mod/sound/horn.asset': 'sound = { name = fog_horn file = "horn.wav" }\nsound = { name = bell file = "bell.wav" }\n',
  'mod/localisation/english/twice_l_english.yml': `${BOM}l_english:\n lighthouse_beacon:0 "Beacon"\n`,
  'mod/localisation/french/lighthouse_l_french.yml': `${BOM}l_french:\n lighthouse.1.name:0 "Le dernier phare é"\n`,
};

/** The example mod with more in it, on a small base game, served once for a whole test file. */
export function servedFixture() {
  const fixture = {
    bridge: undefined as unknown as Served,
    root: '',
    /** The data of a tool's answer, which has to be a whole success. */
    async data(name: string, args: object = {}) {
      const envelope = await fixture.bridge.tool(name, args);
      expect(envelope.error).toBeUndefined();
      expect(envelope.status).toBe('ready');
      return envelope.data;
    },
    error: async (name: string, args: object) => (await fixture.bridge.tool(name, args)).error,
    /** As native commands show it. */
    absolute: (path: string) => join(fixture.root, path).replaceAll('\\', '/'),
  };
  beforeAll(async () => {
    const root = (fixture.root = realpathSync(mkdtempSync(join(tmpdir(), 'cwtools 模组 #'))));
    cpSync('examples', root, { recursive: true });
    writeFiles(root, FILES);
    const args = ['--game', 'stellaris', '--game-path', join(root, 'game')];
    fixture.bridge = await startServe(join(root, 'mod'), { rules: join(root, 'rules'), args });
  }, 60_000);
  afterAll(async () => {
    await fixture.bridge?.stop();
    rmSync(fixture.root, { recursive: true, force: true, maxRetries: 5 });
  });
  return fixture;
}
