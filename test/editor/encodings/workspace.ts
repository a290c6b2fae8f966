import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { corpus, hasCorpus } from '../../support/corpus';

/** Real files of each kind, under the names that the spec uses. */
const FROM_CORPUS = {
  'events/corpus-1252.txt': ['mod-eu4-large', 'events/Colonial.txt'],
  'events/corpus-utf8.txt': ['mod-eu4-large', 'common/colonial_regions/00_colonial_regions.txt'],
  'events/corpus-1252-after-64-kB.txt': ['mod-eu4-large', 'missions/DOM_Spain_Missions.txt'],
  'events/corpus-escaped-chinese.txt': ['mod-eu4-small', 'events/gdd_startup_events.txt'],
  'localisation/corpus-1252.csv': ['mod-ck2-large', 'localisation/00_Sanguo_Adjectives.csv'],
  'localisation/corpus-undefined-bytes.csv': ['mod-vic2-large', 'localisation/00_HPM_countries.csv'],
  'localisation/corpus_bom_l_english.yml': ['mod-eu4-large', 'localisation/TO_advisortypes_l_english.yml'],
};

const OWN = {
  'events/own-1252.txt': 'a = "Qu\xe9bec \x9aibenik"\r\nb = "Gen\xe8ve"\r\n',
  'events/own-utf8.txt': 'a = "Qu\xc3\xa9bec \xc3\x81vila"\n',
  'events/own-undefined-bytes.txt': 'a = "\x81\x8d \xe9 \x8f\x90\x9d"\n',
};

export default function (folder: string) {
  for (const name of ['events', 'localisation']) mkdirSync(join(folder, name));
  writeFileSync(join(folder, 'descriptor.mod'), 'name = "Encodings"\n');
  for (const [file, bytes] of Object.entries(OWN)) writeFileSync(join(folder, file), bytes, 'latin1');
  for (const [file, [mod, source]] of hasCorpus ? Object.entries(FROM_CORPUS) : []) {
    cpSync(join(corpus(mod), source), join(folder, file));
  }
  return { settings: { 'cwtools.game': 'eu4' } };
}
