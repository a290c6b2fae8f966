import { projectStatus } from '../calls/project';
import { ROUTES } from '../tools/diagnostic-routes';
import type { Resource } from './resource';

const WORKFLOW_HINTS = [
  'Look up before you write: query_rules for the syntax and scopes of a trigger or effect, query_types for ids that exist, query_scope for the scope at a place.',
  'Copy the shape of a working definition of the same type (go_to_definition, get_pdx_block), not one from memory: games differ, and so do their versions.',
  'check_edit shows which diagnostics proposed text would add or remove anywhere in the project, without touching a file.',
  'After an edit, call get_diagnostics at once. It reads the disk and unsaved buffers itself, so there is nothing to wait for.',
  'An answer with status "loading" says nothing about the mod. get_lsp_status with timeoutMs waits for the load.',
  'Without the base game, a name that only the game defines is unchecked, not wrong. Do not remove it because a look-up finds nothing.',
  'Before you rename or delete a definition, call find_references.',
];

export const KNOWLEDGE: Resource[] = [
  {
    uri: 'cwtools://knowledge/game',
    name: 'Game',
    description: 'Which game and rules this project is checked against, and how its script is written',
    async read(context) {
      const { detection, rules, layers, supportedVersion, notices } = await projectStatus(context);
      const lines = [
        `Game: ${detection.gameId}. ${detection.reason}`,
        supportedVersion && `The mod declares support for version ${supportedVersion}.`,
        rules && `Rules: ${rules.source}${rules.date ? `, of ${rules.date}` : ''}. They can trail the game's patches.`,
        layers.length > 0 &&
          `Layers, lowest first: ${layers.map(({ name, origin }) => `${name} (${origin})`).join(', ')}.`,
        ...notices.map(({ message }) => message),
        'Script is `key = value` and `key = { ... }`, with `#` comments. The folder of a file decides what it may define (query_cwt_schema).',
        'Triggers test and effects change; each is valid only in certain scopes (query_rules), and a block such as `owner = { ... }` changes the scope (query_scope).',
        'A file at the same path as one in a lower layer replaces it whole. Which of two definitions of one name wins depends on the folder (query_override_modes).',
      ];
      return { status: 'ready', languageId: detection.gameId, content: lines.filter(Boolean).join('\n') };
    },
  },
  {
    uri: 'cwtools://knowledge/diagnostic-routing',
    name: 'Diagnostic routing',
    description: 'Which tools help with each class of problem',
    cwtOnly: true,
    read: async () => ({
      status: 'ready',
      routes: Object.entries(ROUTES).map(([category, { tools }]) => ({ category, recommendedTools: tools })),
    }),
  },
  {
    uri: 'cwtools://knowledge/workflow-hints',
    name: 'Workflow hints',
    description: 'How to change a mod with these tools',
    read: async () => ({ status: 'ready', hints: WORKFLOW_HINTS }),
  },
];
