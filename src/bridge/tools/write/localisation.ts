import { z } from 'zod';
import type { Edit, LocalisationEdit } from '../../../lsp/contract';
import { ask } from '../../calls/model';
import { displayPath } from '../../calls/paths';
import { logicalPath, writablePath } from '../../writes/confine';
import type { Draft } from '../../writes/draft';
import { type ToolContext, ToolError } from '../../calls/tool';
import { plainText } from '../../writes/values';
import { briefly, editArguments, runEdits } from './text-edit';
import { pathArgument, writeTool } from '../../writes/write-tool';

const language = z
  .string()
  .trim()
  .regex(/^[A-Za-z_]{1,40}:?$/, 'Expected a header such as l_english')
  .transform((header) => header.toLowerCase().replace(/^l_|:$/g, ''));

const MOST_LISTED = 20;

const entry = z.strictObject({
  key: z
    .string()
    .max(256)
    .regex(/^[\w.'-]+$/, "Expected a key of letters, digits and _ . ' -"),
  value: plainText(32_768).describe('Quotes, tabs and line breaks are escaped for you'),
  number: z.int().min(0).optional().describe('The digit after the colon; 0 for a new key'),
  comment: plainText(4096).optional().describe('Goes above a new key'),
});

export const writeLocalisation = writeTool({
  name: 'write_localisation',
  access: 'destructive',
  description:
    'Adds or replaces keys in a localisation file (.yml, or .csv in CK2 and Victoria II), which is created with ' +
    'its BOM and header if missing. Other lines stay byte for byte. A key that another file of the mod has is refused, and so is a translation that loses a $variable$, [command] or markup of its source.',
  input: z.strictObject({
    filePath: pathArgument(
      'Such as localisation/english/harvest_l_english.yml; localization/ since Imperator. Leave it out for keys that the mod has in any language: each goes where it belongs',
    ).optional(),
    language: language.describe("The file's header, such as l_english"),
    languages: z
      .array(language)
      .max(20)
      .optional()
      .describe('Also fill in the keys that these languages lack, all or none. Their translations stay'),
    entries: z
      .array(entry)
      .min(1)
      .max(5000)
      .refine((all) => new Set(all.map(({ key }) => key)).size === all.length, 'A key is given twice')
      .describe('Each {key, value, number?, comment?}'),
    acceptMarkupChanges: z
      .boolean()
      .optional()
      .describe('A translation may lack variables, commands or markup of its source'),
    ...editArguments,
  }),
  async run(input, context) {
    const { filePath, entries } = input;
    const acceptsOtherMarkup = input.acceptMarkupChanges;
    if (filePath === undefined) {
      if (input.languages?.length) throw new ToolError('invalid_arguments', '`languages` needs a file.');
      const edits = await editsAtHome(context, {
        kind: 'localise',
        languages: [input.language],
        entries,
        acceptsOtherMarkup,
      });
      const result = await runEdits(context, 'write_localisation', edits, input);
      return { data: briefly(result), warnings: [...(result.warnings ?? []), ...notes(result.drafts)] };
    }
    if (/(^|[\\/])\.cwtools[\\/]/i.test(filePath)) {
      throw new ToolError('scratch_path', 'The game does not read .cwtools. Use the localisation folder.', 'denied');
    }
    if (!/\.(yml|csv)$/i.test(filePath)) throw new ToolError('not_yml', `${filePath} is not a .yml or .csv file.`);
    if (!/locali[sz]ation/i.test(filePath)) {
      throw new ToolError('not_localisation_directory', `${filePath} is not in the localisation folder.`);
    }
    const first = await writablePath(context, filePath);
    const relativePath = displayPath(context, first);
    const all = [...new Set([input.language, ...(input.languages ?? [])])];
    const edits: { file: string; edit: Edit }[] = [];
    for (const languages of /\.csv$/i.test(first) ? [all] : all.map((one) => [one])) {
      const file =
        edits.length === 0 ? first : await writablePath(context, sibling(relativePath, all[0], languages[0]));
      const path = await logicalPath(context, file);
      edits.push({
        file,
        edit: { kind: 'localise', path, languages, entries, fillOnly: all.slice(1), acceptsOtherMarkup },
      });
    }

    const { data, message, drafts, candidates, warnings } = await runEdits(context, 'write_localisation', edits, input);
    const added = drafts[0].plan.texts?.added.length ?? 0;
    const counts = { added, updated: entries.length - added, keys: entries.map(({ key }) => key) };
    return {
      data: {
        ...data,
        message,
        filePath: relativePath,
        relativePath,
        ...counts,
        files: context.isBrief && data.writeId ? undefined : candidates,
      },
      warnings: [...(warnings ?? []), ...notes(drafts)],
    };
  },
});

/** One edit for each file in which some of the keys belong. */
async function editsAtHome(
  context: ToolContext,
  edit: Omit<LocalisationEdit, 'path'>,
): Promise<{ file: string; edit: Edit }[]> {
  const homes = await ask(context, 'textHomes', {
    language: edit.languages[0],
    keys: edit.entries.map(({ key }) => key),
  });
  const edits = [];
  for (const home of new Set(homes)) {
    const file = await writablePath(context, home);
    const entries = edit.entries.filter((_, i) => homes[i] === home);
    edits.push({ file, edit: { ...edit, entries, path: await logicalPath(context, file) } });
  }
  return edits;
}

/** Tells the caller which translations may now be out of date, and which keys have a text in another file too. */
function notes(drafts: Draft[]): string[] {
  const texts = drafts.flatMap(({ plan }) => plan.texts ?? []);
  const note = (opening: string, items: string[]): string[] => {
    const unique = [...new Set(items)];
    const more = unique.length > MOST_LISTED ? `, and ${unique.length - MOST_LISTED} more` : '';
    return unique.length > 0 ? [`${opening}: ${unique.slice(0, MOST_LISTED).join(', ')}${more}.`] : [];
  };
  const kept = texts.flatMap(({ kept }) => kept).map(({ key, language }) => `${key} (l_${language})`);
  const alsoIn = texts
    .flatMap(({ alsoIn }) => alsoIn)
    .map(({ key, path, layer }) => `${key} in ${path}${layer ? ` of ${layer}` : ''}`);
  return [
    ...note('These translations exist and were kept; write to their own files to change them', kept),
    ...note(
      'Compared with the source',
      drafts.flatMap(({ plan }) => plan.translationNotes ?? []),
    ),
    ...note('Also defined elsewhere', alsoIn),
  ];
}

/** The same file for another language: in the name, and in a folder named after the language. */
function sibling(path: string, from: string, to: string): string {
  const inName = new RegExp(`l_${from}(?=[^/]*$)`, 'gi');
  if (!inName.test(path)) {
    throw new ToolError('invalid_arguments', `${path} has no l_${from} in its name, so its siblings cannot be named.`);
  }
  return path.replace(inName, `l_${to}`).replace(new RegExp(`(?<=/(l_)?)${from}(?=/)`, 'gi'), to);
}
