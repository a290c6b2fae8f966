import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { BOM, tempFolder, writeFiles } from '../support/files';
import { agent, ENGLISH } from './agent';

const GERMAN = 'localisation/german/lighthouse_l_german.yml';
const OTHER = 'localisation/english/other_l_english.yml';

const yml = (language, ...lines) => `${BOM}l_${language}:\n${lines.map((line) => ` ${line}\n`).join('')}`;
const english = (keys, rest = {}) => ({
  filePath: ENGLISH,
  language: 'l_english',
  entries: keys.map((key) => ({ key, value: 'New' })),
  ...rest,
});
const andGerman = (...keys) => english(keys, { languages: ['l_german'] });

function onGame() {
  const game = tempFolder({
    'common/a.txt': '',
    'events/a.txt': '',
    'localisation/english/base_l_english.yml': yml('english', 'ship:0 "Ship"', 'dock:0 "Dock"'),
    'localisation/german/base_l_german.yml': yml('german', 'ship:0 "Schiff"'),
  });
  return agent({}, { args: ['--game-path', game] });
}

describe('the other languages of a write', () => {
  it('keep their translations, in whichever file, and gain only what they lack', async () => {
    const { tool, read } = await agent({
      [GERMAN]: yml('german', 'lighthouse_beacon:0 "Leuchtfeuer"'),
      'localisation/german/more_l_german.yml': yml('german', 'harbour:0 "Hafen"'),
    });
    const { warnings } = await tool('write_localisation', andGerman('lighthouse_beacon', 'harbour', 'fresh'));
    expect(read(GERMAN)).toBe(yml('german', 'lighthouse_beacon:0 "Leuchtfeuer"', 'fresh:0 "New"'));
    expect(read(ENGLISH)).toContain('lighthouse_beacon:0 "New"');
    expect(warnings.join()).toContain('lighthouse_beacon (l_german), harbour (l_german)');
  });

  it("keep the game's translations, and get no empty file", async () => {
    const { done, refused, read, mod } = await onGame();
    await done('write_localisation', andGerman('ship'));
    expect(existsSync(join(mod, GERMAN))).toBe(false);
    await done('write_localisation', andGerman('ship', 'dock'));
    expect(read(GERMAN)).toBe(yml('german', 'dock:0 "New"'));
    const overriding = { ...andGerman('fresh'), filePath: 'localisation/english/base_l_english.yml' };
    await refused('target_exists', 'write_localisation', overriding);
  });
});

describe('a key that another file has', () => {
  it('is refused with the name of that file, even one saved a moment ago', async () => {
    const { refused, done, mod } = await agent();
    writeFiles(mod, { [OTHER]: yml('english', 'harbour:0 "Harbour"') });
    const { error } = await refused('duplicate_key', 'write_localisation', english(['fresh', 'harbour']));
    expect(error.message).toContain(`harbour in ${OTHER}`);
    await done('write_localisation', english(['Harbour']));
    await done('write_localisation', english(['harbour'], { filePath: GERMAN, language: 'l_german' }));
  });

  it('is refused when it is only staged there', async () => {
    const { refused, done, begin } = await agent();
    const transactionId = await begin();
    for (const key of ['harbour', 'fresh', 'harbour'])
      await done('write_localisation', english([key], { transactionId }));
    await refused('duplicate_key', 'write_localisation', english(['harbour'], { transactionId, filePath: OTHER }));
  });

  it("is written and named when it overrides the game's, or comes from a replace folder", async () => {
    const { tool } = await onGame();
    const overGame = await tool('write_localisation', english(['ship']));
    expect(overGame.data.added).toBe(1);
    expect(overGame.warnings.join()).toContain('ship in localisation/english/base_l_english.yml of ');
    const filePath = 'localisation/english/replace/a_l_english.yml';
    const replacing = await tool('write_localisation', english(['lighthouse_beacon'], { filePath }));
    expect(replacing.data.added).toBe(1);
    expect(replacing.warnings.join()).toContain(`lighthouse_beacon in ${ENGLISH}`);
  });

  it('is refused in a CSV game', async () => {
    const { refused } = await agent({ 'localisation/a.csv': 'harbour;Harbour;x\n' }, { args: ['--game', 'ck2'] });
    await refused('duplicate_key', 'write_localisation', english(['harbour'], { filePath: 'localisation/b.csv' }));
  });
});
