import { readFileSync } from 'node:fs';
import picomatch from 'picomatch';
import { describe, expect, test } from 'vitest';
import oniguruma from 'vscode-oniguruma';
import textmate from 'vscode-textmate';
import manifest from '../../package.json';

await oniguruma.loadWASM(readFileSync('node_modules/vscode-oniguruma/release/onig.wasm'));
const { grammars, languages } = manifest.contributes;
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async (scope) =>
    JSON.parse(readFileSync(grammars.find(({ scopeName }) => scopeName === scope).path, 'utf8')),
});

/** `«` and `»` mark a token of the last line; its innermost scope must start with `scope`. */
function colours(language: string, cases: [text: string, scope: string][]) {
  test.each(cases)(`${language}: %j is %s`, async (marked, scope) => {
    const grammar = await registry.loadGrammar(`source.${language}`);
    const lines = marked.split('\n');
    const last = lines.pop();
    const state = lines.reduce((before, line) => grammar.tokenizeLine(line, before).ruleStack, textmate.INITIAL);
    const token = grammar
      .tokenizeLine(last.replace(/[«»]/g, ''), state)
      .tokens.find(({ startIndex }) => startIndex === last.indexOf('«'));
    expect(token?.endIndex).toBe(last.indexOf('»') - 1);
    expect(token.scopes.at(-1).slice(0, scope.length)).toBe(scope);
  });
}

describe('colours', () => {
  colours('paradox', [
    ['«cost» = 5', 'variable.other.property'],
    ['«option» = { }', 'entity.name.function'],
    ['«NOT» = { }', 'keyword.control'],
    ['«notable» = yes', 'variable.other.property'],
    ['a = «yes»', 'constant.language'],
    ['a = «yesterday»', 'string.unquoted'],
    ['a = «3rd_fleet»', 'string.unquoted'],
    ['a = «-1.250»', 'constant.numeric'],
    ['«1936.1.1.12» = { }', 'constant.numeric.date'],
    ['age«>=»30', 'keyword.operator'],
    ['owner«?=» { }', 'keyword.operator'],
    ['«morale?50» > 1', 'variable.other.property'],
    ['a = "«# {»"', 'string.quoted'],
    ['a = "#" «# note»', 'comment'],
    ['a = "never closed\n«b» = 1', 'variable.other.property'],
    ['a = «@cost»', 'variable.other.constant'],
    ['a = @\\[ «cost» * 2 ]', 'variable.other.constant'],
    ['a = flag_«$KIND|x$»', 'variable.parameter'],
    ['[[!«SILENT»] a = b ]', 'variable.parameter'],
    ['a = «scope:»rival.liege', 'storage.modifier'],
    ['a = «FROMFROM».owner', 'variable.language'],
    ['a = «rgb» { 1 2 3 }', 'storage.type'],
    ['«赤色» = 1', 'variable.other.property'],
  ]);
  colours('paradox-localisation', [
    ['«l_english»:', 'keyword.control'],
    [' «raid.1.desc»:0 "Text"', 'entity.name.tag'],
    [' a:0 «"The "Anvil" # 1"» # note', 'string.quoted'],
    [' a:0 "Text" «# note»', 'comment'],
    [' a: "«$price|0$» each"', 'variable.other.reference'],
    [' a: "For «[Root.GetName]»"', 'entity.name.function'],
    [' a: "«§Y»Costs§!"', 'keyword.other.colour'],
    [' a: "«£alloys£»"', 'support.type.icon'],
    [' a: "one«\\n»two"', 'constant.character.escape'],
  ]);
  colours('paradox-csv', [
    ['«ferry_toll»;Ferry toll;x', 'entity.name.tag'],
    ['a;Pay «$COST$»;x', 'variable.other.reference'],
    ['«#CODE;ENGLISH»', 'comment'],
  ]);
  colours('cwt', [
    ['«### What it does»', 'comment.line.documentation'],
    ['«## cardinality» = 0..1', 'keyword.control.option'],
    ['## cardinality = «~1..inf»', 'constant.numeric'],
    ['«## just some prose»', 'comment'],
    ['upgrade = «<dock.armed>»', 'entity.name.type'],
    ['«alias»[effect:pay] = int', 'storage.type'],
    ['berths = int[«1..12»]', 'constant.numeric'],
    ['armed = «bool»', 'support.type'],
    ['«interval» = bool', 'variable.other.property'],
  ]);
  colours('pdx-shader', [
    ['Effect «Glow» {', 'entity.name.type'],
    ['«# If needed»', 'comment'],
    ['«@ifdef» HAS_UV', 'keyword.control.directive'],
    ['Code [[\n«#ifdef» SOFT', 'keyword.control.directive'],
    ['Code [[\nx = a[b[0]];\n«return» x;', 'keyword.control'],
    ['Code [[ float4 «main»() {} ]]', 'entity.name.function'],
    ['Code [[\n]]\n«# outside again»', 'comment'],
  ]);
});

describe('files claimed by name alone', () => {
  const claimed = (file: string) =>
    languages.find(
      ({ extensions = [], filenames = [], filenamePatterns = [] }) =>
        extensions.some((extension) => file.endsWith(extension)) ||
        filenames.includes(file.split('/').pop()) ||
        filenamePatterns.some((glob) => picomatch.isMatch(file, glob, { basename: !glob.includes('/') })),
    )?.id;

  test.each([
    ['/p/notes.txt', undefined],
    ['/p/common/events/list.txt', undefined],
    ['/p/docker-compose.yml', undefined],
    ['/p/localization/en.yml', undefined],
    ['/p/go.mod', undefined],
    ['/p/Assets/water.shader', undefined],
    ['/p/descriptor.mod', 'paradox'],
    ['/p/rules/events.cwt', 'cwt'],
    ['/p/localisation/a_l_english.yml', 'paradox-localisation'],
    ['/Documents/Paradox Interactive/Stellaris/mod/m/events/a.txt', 'paradox'],
  ])('%s: %s', (file, language) => expect(claimed(file)).toBe(language));
});
