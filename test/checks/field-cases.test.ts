/** Failures that modders met in other tools. Each has a control that must still be reported. */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openEngine, type GameId, type ProjectPlan } from '../../src/engine/api';
import { planWorkspace } from '../../src/engine/setup-api';
import { corpus, hasCorpus } from '../support/corpus';
import { engineOn, problemsOf } from '../support/engine';
import { tempFolder } from '../support/files';
import { eventually, startLsp } from '../support/lsp';
import { diagnosticsOf, expectMarked, inLanguages, yml } from './support';

const ENGLISH = 'localisation/english/fc_l_english.yml';
const SMALL_RULES = `
  types = {
    type[event] = {
      path = "game/events"
      name_field = id
      ## type_key_filter = planet_event
      ## push_scope = planet
      subtype[planet] = { }
    }
    type[scripted_effect] = { path = "game/common/scripted_effects" }
    type[scripted_loc] = { path = "game/common/scripted_loc" name_field = name }
    type[sprite] = { path = "game/interface" path_extension = ".gfx" skip_root_key = spriteTypes name_field = name }
  }
  event = { id = scalar hide_window = bool is_triggered_only = bool immediate = { alias_name[effect] = alias_match_left[effect] } }
  scripted_effect = { alias_name[effect] = alias_match_left[effect] }
  scripted_loc = { name = scalar text = { localization_key = localisation } }
  sprite = { name = scalar texturefile = filepath }
  links = { owner = { input_scopes = { planet } output_scope = country } }
  localisation_commands = { GetName = any }
  alias[effect:scope_field] = { alias_name[effect] = alias_match_left[effect] }
  alias[effect:<scripted_effect>] = bool
  alias[effect:<scripted_effect>] = {
    ## cardinality = 0..inf
    enum[scripted_effect_params] = scalar
  }
  ## scope = country
  alias[effect:set_country_flag] = value_set[country_flag]
  ## scope = planet
  alias[effect:set_planet_flag] = value_set[planet_flag]
  alias[effect:custom_effect_tooltip] = localisation
  alias[effect:add_political_power] = int
  alias[effect:set_portraits] = { army = { large = <sprite> } }`;

const SOURCES = [
  { source: 'small rules', skip: false, rulesOf: () => tempFolder({ 'a.cwt': SMALL_RULES }) },
  {
    source: "the community's rules",
    skip: !hasCorpus,
    rulesOf: (game: GameId) => corpus(game === 'stellaris' ? 'rules-stellaris-aa' : `rules-${game}`),
  },
];

for (const { source, skip, rulesOf } of SOURCES) {
  describe.skipIf(skip)(`on ${source}`, () => {
    const on = (game: GameId, more: Partial<ProjectPlan> = {}) => ({ game, rulesFolder: rulesOf(game), ...more });

    function openFolders(root: string, folders: string[], gamePath?: string) {
      const overrides = { game: 'hoi4' as const, rules: rulesOf('hoi4'), gamePath, cache: false as const };
      const input = { folders: folders.map((folder) => join(root, folder)), overrides, storage: tempFolder() };
      const [{ plan, notices }] = planWorkspace(input).projects;
      return { engine: openEngine(plan), notices };
    }

    test('1: an optional scope call', () => {
      const text = `namespace = fc
        planet_event = {
          id = fc.1
          hide_window = yes
          is_triggered_only = yes
          immediate = { owner? = {
            set_country_flag = fc_visited
            set_planet_flag = fc_visited #! CW247
          } }
        }`;
      expectMarked({ 'events/fc.txt': text }, on('stellaris'));
    });

    test('2: parentheses in inline maths', () => {
      const files = (close: string) => ({
        'common/scripted_variables/fc.txt': `@fc_width = 12\n@fc_step = @[ ( fc_width - 2 ) / ( 3 + 2 ) ${close}\n@fc_last = 7`,
        'common/scripted_variables/use.txt': '@fc_use = @fc_last',
      });
      expectMarked(files(']'), on('stellaris', { closedWorld: true }));
      const { problems } = engineOn(files(''), on('stellaris', { closedWorld: true }));
      expect(problems()).toEqual(['common/scripted_variables/fc.txt:2 CW001']);
    });

    test('3: conditional parameter blocks', () => {
      const text = (effect: string) => `
        fc_mark = {
          set_country_flag = fc_marked
          [[EXTRA] ${effect} = fc_$EXTRA$ ]
        }
        fc_both = {
          fc_mark = yes
          fc_mark = { EXTRA = twice }
        }`;
      expectMarked({ 'common/scripted_effects/fc.txt': text('set_country_flag') }, on('stellaris'));
      const { problems } = engineOn({ 'common/scripted_effects/fc.txt': text('set_contry_flag') }, on('stellaris'));
      expect(problems()).toEqual(['common/scripted_effects/fc.txt:4 CW262']);
    });

    test('4: quotes inside a value', () => {
      const text = yml(
        'english',
        'fc_ship: "They named her "Petrel" in spring"',
        'fc_gun: "A 12" barrel"',
        'fc_note: "Ready" # shown once',
        'fc_open: "Never closed #! CW268',
        'fc_tail: "Done" stray words #! CW268',
        'fc_later: "$fc_ship$ $fc_open$ $fc_tail$"',
      );
      expectMarked({ [ENGLISH]: text }, on('hoi4', { closedWorld: true }));
    });

    test('5: a mod with no English', () => {
      const files = (mark: string) => ({
        'localisation/simp_chinese/fc_l_simp_chinese.yml': yml('simp_chinese', 'fc_tip: "港口已经开放"'),
        'common/scripted_effects/fc.txt': `fc_show = { custom_effect_tooltip = fc_tip } ${mark}`,
      });
      expectMarked(files(''), on('hoi4', inLanguages('simp_chinese')));
      const { said } = expectMarked(files('#! CW100'), on('hoi4', inLanguages('simp_chinese', 'english')));
      expect(said[0]).toContain('English');
    });

    test('6: a concept link', () => {
      const text = yml(
        'english',
        'concept_fc_beacon: "Beacon"',
        'concept_fc_beacon_desc: "A marker in deep space."',
        `fc_hint: "Build a ['concept_fc_beacon'] first."`,
        'fc_lost: "$fc_absent$" #! CW225',
      );
      const files = { 'common/game_concepts/fc.txt': 'concept_fc_beacon = { }', [ENGLISH]: text };
      expectMarked(files, on('stellaris', { closedWorld: true }));
    });

    test('7: scripted localisation as a command', () => {
      const files = {
        'common/scripted_localisation/fc.txt': `defined_text = { name = GetFcMood text = { localization_key = fc_calm } }
          defined_text = { name = GetFcLost text = { localization_key = fc_lost } }`,
        [ENGLISH]: yml(
          'english',
          'fc_calm: "calm"',
          'fc_report: "The crew is [GetFcMood], or so says [ROOT.GetFcMood]."',
          'fc_wrong: "[ROOT.GetFcTemper]"',
        ),
      };
      // The community's rules word the missing key themselves.
      expect(engineOn(files, on('hoi4', { closedWorld: true })).problems()).toEqual([
        expect.stringMatching(/^common\/scripted_localisation\/fc.txt:2 CW(100|272)$/),
        `${ENGLISH}:4 CW226`,
      ]);
    });

    test('8: a control character', async () => {
      const root = tempFolder({
        'descriptor.mod': 'name = "FC"',
        [ENGLISH]: yml('english', 'fc_bell: "ring\x07ring $fc_\x1bgone$"', 'fc_next: "fine"', 'fc_use: "$fc_next$"'),
      });
      const client = await startLsp(root, { args: ['--game', 'hoi4', '--rules', rulesOf('hoi4'), '--closed-world'] });
      const published = () => client.published.get(client.path(ENGLISH))?.diagnostics;
      await eventually(published).toMatchObject([{ code: 'CW275', range: { start: { line: 1 } } }]);
      expect(published()![0].message).toContain('U+0007');
    });

    test('9: paths that the game forgives', () => {
      const files = {
        'gfx/fc/one.dds': '',
        'gfx/fc/two.tga': '',
        'interface/fc.gfx': `spriteTypes = {
          spriteType = { name = "GFX_fc_one" texturefile = "gfx//fc//one.dds" }
          spriteType = { name = "GFX_fc_two" texturefile = "gfx/fc/two.dds" }
          spriteType = { name = "GFX_fc_three" texturefile = "gfx/fc/three.dds" } #! CW113
        }`,
        'game/gfx/art.dds': '',
      };
      expectMarked(files, on('hoi4'));
    });

    test('10: content inside a DLC folder', () => {
      const sprite = (name: string) =>
        `spriteTypes = { spriteType = { name = "${name}" texturefile = "gfx/fc/badge.dds" } }`;
      const root = tempFolder({
        'game/common/national_focus/a.txt': '',
        'game/events/a.txt': '',
        'game/history/states/a.txt': '',
        'game/gfx/art.dds': '',
        'game/interface/a.gfx': '',
        'game/dlc/dlc900_fc/gfx/fc/badge.dds': '',
        'game/dlc/dlc900_fc/interface/fc.gfx': sprite('GFX_fc_dlc'),
        'mod/descriptor.mod': 'name = "FC"',
        'mod/interface/own.gfx': sprite('GFX_fc_own'),
        'mod/common/scripted_effects/fc.txt': 'fc_pose = { set_portraits = { army = { large = GFX_fc_dlc } } }',
      });
      const problems = () => problemsOf(openFolders(root, ['mod'], join(root, 'game')).engine, join(root, 'mod'));
      expect(problems()).toEqual([]);
      rmSync(join(root, 'game/dlc'), { recursive: true });
      expect(problems()).toEqual([
        expect.stringMatching(/^common\/scripted_effects\/fc.txt:1 CW(240|113)$/),
        'interface/own.gfx:1 CW113',
      ]);
    });

    test('11: a submod and its parent', () => {
      const addon = 'addon/common/scripted_effects/fc_addon.txt';
      const root = tempFolder({
        'base/descriptor.mod': 'name = "FC Base"',
        'base/common/scripted_effects/fc_base.txt': 'fc_grant = { add_political_power = 10 }',
        'addon/descriptor.mod': 'name = "FC Addon"\ndependencies = { "FC Base" }',
        [addon]: 'fc_grant_more = { fc_grant = yes }',
      });
      for (const folders of [
        ['base', 'addon'],
        ['addon', 'base'],
      ]) {
        const { engine } = openFolders(root, folders);
        expect([diagnosticsOf(engine), engine.summary().unchecked]).toEqual([[], 0]);
        const found = engine.query('definition', { file: join(root, addon), position: { line: 0, character: 20 } });
        expect(JSON.stringify(found)).toContain('fc_base.txt');
      }
      const { engine, notices } = openFolders(root, ['addon']);
      expect(engine.summary().unchecked).toBe(1);
      expect(notices.find(({ id }) => id === 'missingDependency')?.message).toContain('FC Base');
    });
  });
}
