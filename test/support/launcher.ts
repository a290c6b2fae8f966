import initSqlJs from 'sql.js';

/** A launcher's database whose active playset has the folder `mod/b`, then `mod/a.mod`, and the DLC `off` disabled. */
export async function launcherDatabase(change = '') {
  const database = new (await initSqlJs()).Database();
  database.exec(`
    CREATE TABLE playsets (id char(36), name varchar(255), isActive boolean, isRemoved boolean);
    CREATE TABLE mods (id char(36), gameRegistryId text, displayName varchar(255), dirPath text, archivePath text);
    CREATE TABLE playsets_mods (playsetId char(36), modId char(36), enabled boolean, position integer);
    CREATE TABLE playsets_dlcs (playsetId char(36), dlcId text, enabled boolean);
    INSERT INTO playsets VALUES ('removed', 'R', 1, 1), ('other', 'O', 0, 0), ('now', 'N', 1, 0);
    INSERT INTO mods VALUES
      ('a', 'mod/a.mod', 'A', NULL, NULL), ('b', NULL, 'B', 'mod/b', NULL), ('off', 'mod/off.mod', 'Off', NULL, NULL);
    INSERT INTO playsets_mods VALUES ('now', 'a', 1, 10), ('now', 'b', 1, 9), ('now', 'off', 0, 0), ('other', 'off', 1, 0);
    INSERT INTO playsets_dlcs VALUES ('now', 'off', 0), ('now', 'harbours', 1), ('other', 'harbours', 0);
    ${change}`);
  return database.export();
}
