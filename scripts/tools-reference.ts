// Renders docs/tools.md from the catalogue. `npm run docs:tools` writes it, and `npm test` fails when it has drifted.
import { RESOURCES } from '../src/bridge/resources/catalogue';
import { inputSchemaOf } from '../src/bridge/calls/arguments';
import { ABSENT_TOOLS, FRONT_TOOLS, GROUPS } from '../src/bridge/tools/catalogue';
import type { Tool } from '../src/bridge/calls/tool';
import { Toolbox } from '../src/bridge/tools/toolbox';
import { code, table } from './markdown';

interface Schema {
  type?: string;
  enum?: unknown[];
  items?: Schema;
}

function typeOf(schema: Schema = {}): string {
  if (schema.enum) return schema.enum.map(code).join(', ');
  return schema.type === 'array' ? `list of ${typeOf(schema.items)}` : (schema.type ?? 'object');
}

function section(tool: Tool) {
  const { properties = {}, required = [] } = inputSchemaOf(tool);
  const marks = [
    tool.access === 'read' ? 'Reads.' : 'Writes.',
    FRONT_TOOLS.includes(tool.name) && 'In the progressive listing.',
    tool.cwtOnly && 'Also offered for rule files.',
    tool.needsEditor && 'Needs an editor.',
  ];
  const rows = Object.entries(properties).map(([name, schema]) => [
    code(name),
    typeOf(schema),
    required.includes(name) ? 'required' : schema.default === undefined ? '' : code(JSON.stringify(schema.default)),
    schema.description ?? '',
  ]);
  const parts = [`### ${code(tool.name)}`, tool.description, `_${marks.filter(Boolean).join(' ')}_`];
  return [...parts, ...(rows.length > 0 ? [table(['Argument', 'Type', 'Default', 'Meaning'], rows)] : [])].join('\n\n');
}

export function toolsReference() {
  const tools = new Toolbox().all;
  const groups = Object.entries(GROUPS)
    .map(([name, about]) => ({ name, about, members: tools.filter(({ group }) => group === name) }))
    .filter(({ members }) => members.length > 0);
  return [
    '<!-- Generated from the tool catalogue by `npm run docs:tools`. -->',
    '# Tools',
    'What an agent can call. [Bridge protocol](bridge-protocol.md#tool-results) describes the envelope around every answer, and the two listings.',
    table(
      ['Group', 'Tools'],
      groups.map(({ name, members }) => [`[${name}](#${name})`, members.map((tool) => code(tool.name)).join(', ')]),
    ),
    ...groups.flatMap(({ name, about, members }) => [`## ${name}`, `${about}.`, ...members.map(section)]),
    '## Resources',
    table(
      ['URI', 'Content'],
      [
        ...RESOURCES.map(({ uri, description }) => [code(uri), description]),
        [code('cwtools://skills/<name>'), 'One of those documents, as Markdown'],
      ],
    ),
    '## Not offered',
    `These tools of the public ${code('cwtools-mcp')} catalogue answer ${code('tool_not_available')}: ${ABSENT_TOOLS.map(code).join(', ')}.`,
  ].join('\n\n');
}
