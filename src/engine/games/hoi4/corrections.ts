import { aliases, amend, group, keys, optional, override, raisedBy, repeated } from '../cwt';

const EVENT_CALLS = ['country', 'news', 'state', 'unit_leader', 'operative_leader']
  .map((kind) => `alias[effect:${kind}_event]`)
  .join(', ');

/** The parts of a delay are added up, so none has to stay below the next unit. */
const events = `
${amend(EVENT_CALLS, optional(...keys('hours days months', 'variable_field[0..inf]').map((rule) => `## replaces\n${rule}`)))}
${amend('alias[effect:country_event]', 'id = <event.news_event>')}
`;

const TEMPLATE = 'single_alias[division_template_clause]';

function divisionGrid(block: string, unit: string, kind: string): string {
  const [width, height] = ['WIDTH', 'HEIGHT'].map((side) => `MAX_DIVISION_${kind}_${side}`);
  const lists = [TEMPLATE, 'alias[effect:add_units_to_division_template]', 'ai_template scalar target_template'];
  return (
    amend(
      lists.map((list) => `${list} ${block}`).join(', '),
      `## cardinality = 0..${width}*${height}\n${unit} = as_before`,
    ) +
    amend(`${TEMPLATE} ${block} ${unit}`, `## replaces\nx = int[0..${width}-1]\n## replaces\ny = int[0..${height}-1]`)
  );
}

const limits = `
limit_defines = {
  MAX_RAILWAY_LEVEL = 5
  MAX_DIVISION_BRIGADE_WIDTH = 5
  MAX_DIVISION_BRIGADE_HEIGHT = 5
  MAX_DIVISION_SUPPORT_WIDTH = 1
  MAX_DIVISION_SUPPORT_HEIGHT = 5
  MAX_MIL_FACTORIES_PER_LINE = 150
}
${amend('alias[effect:add_equipment_production]', raisedBy('MAX_MIL_FACTORIES_PER_LINE', 'requested_factories'))}
${amend('alias[effect:build_railway]', optional('## replaces\nlevel = int[1..MAX_RAILWAY_LEVEL]'))}
${divisionGrid('regiments', '<unit.line_unit>', 'BRIGADE')}
${divisionGrid('support', '<unit.support_unit>', 'SUPPORT')}
`;

/** Each building's definition sets its highest level. */
const buildings = ['state history buildings', 'state history date_field buildings']
  .map(
    (path) =>
      override(path, '<building> = int[0..inf]') +
      amend(`${path} enum[provinces]`, '## cardinality = 0..inf\n<building> = int[0..inf]'),
  )
  .join('');

const IDEAS = ['<idea_category.no_slot>', 'value[idea_slot]', 'value[character_advisor_slot]']
  .map((slot) => `ideas ${slot} scalar`)
  .join(', ');

const loosened = `
${aliases('effect', 'log', 'scalar')}
${amend('alias[effect:build_railway]', optional(...keys('start_state target_state start_province target_province', 'as_before')))}
${amend(IDEAS, repeated('equipment_bonus = as_before'))}
`;

export const HOI4_CORRECTIONS = `for_rules_with = effect:build_railway
${events}${limits}${buildings}${loosened}${amend('terrain', group('modifier'))}`;
