import { appendFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { engineOn } from '../support/engine';

function withLog(text: string | Buffer) {
  const { engine, folder, root } = engineOn(
    {
      'events/My events.txt': 'a = { }\nb = { } # lost_tech\nc = { has = lost_tech }\nd = 1 }',
      'game/events/base.txt': 'z = { has = lost_tech region = skane }',
    },
    { game: 'paradox' },
  );
  const log = join(folder, 'error.log');
  writeFileSync(log, text);
  const read = () => {
    const answer = engine.query('gameLog', { log });
    if ('miss' in answer) throw new Error(answer.miss.message);
    return answer;
  };
  const entries = () => {
    while (!read().isComplete);
    return read().entries;
  };
  const places = () => entries().map(({ owner, file, line, count }) => `${owner} ${file}:${line} x${count}`);
  return { log, root, engine, read, entries, places };
}

describe("the game's log", () => {
  test.each([
    [`[10:00:00][effect.cpp:4]: Invalid effect 'x' in events/My events.txt line : 2`, 2],
    ['[10:00:00][1936.01.01.12][a.cpp:4]: events/my events.txt:3: add_ideas: Invalid idea: x.', 3],
    [
      '[10:00:00][a.cpp:4]: Error: "Unknown effect-type: x, near line: 2" in file: "events/My events.txt" near line: 3',
      2,
    ],
    ['[a.cpp:87]: Parsing Error. File: "events/My events.txt", Error: Unexpected token: x, near line: 3, Last', 3],
    [
      '[a.cpp:87]: Parsing Errors. File: "events/My events.txt", Error: \r\n  [0]: Unknown. Key: x, near line: 2\r\n',
      2,
    ],
    ['[10:00:00][no_game_date]: duplicate ORDERED division name (events\\My events.txt:2) id: 5', 2],
    ['[10:00:00][a.h:4]: events/My events.txt(line 2): Could not find x', 2],
    [
      '[10:00:00][E][j/a.cpp:4]: Script system error!\n  Error: x\n\n  Script location: file: events/My events.txt line: 2 (a)\n file: events/base.txt line: 1',
      2,
    ],
    ['[a.cpp:4]: Invalid tech group. Key: lost_tech', 3],
  ])('places %j', (text, line) => expect(withLog(text).places()).toEqual([`mod events/My events.txt:${line} x1`]));

  test("groups repeats, and puts the mod's unpredicted entries first", () => {
    const at = (time: string, message: string) => `[10:00:${time}][a.cpp:1]: ${message}\n`;
    const { places } = withLog(
      at('01', 'Unknown region used in a trigger skane') +
        at('02', 'Bad in events/My events.txt line : 4') +
        at('03', 'Bad in events/other.txt line : 9') +
        at('04', 'Error: "One, near line: 1\nTwo, near line: 2" in file: "events/My events.txt" near line: 3') +
        at('05', 'Unknown region used in a trigger skane'),
    );
    expect(places()).toEqual([
      'mod events/My events.txt:1 x1',
      'mod events/My events.txt:2 x1',
      'mod events/My events.txt:4 x1',
      'unknown events/other.txt:9 x1',
      'game events/base.txt:1 x2',
    ]);
  });

  test("a page of one owner's entries comes with the totals of all", () => {
    const at = (place: string) => `[a.cpp:1]: Bad in ${place}\n`;
    const own = [4, 1, 2].map((line) => at(`events/My events.txt line : ${line}`));
    const { engine, log } = withLog([at('events/base.txt'), ...own, at('it')].join(''));
    expect(engine.query('gameLog', { log, owner: 'mod', cursor: 1, limit: 1 })).toMatchObject({
      entries: [{ line: 2 }],
      totalCount: 3,
      totals: { messages: 5, withFile: 4, inMod: 3, unpredicted: 2 },
    });
  });

  test('places a file at the top of the mod, whose name has a space', () => {
    const { engine, folder } = engineOn({ 'my notes.txt': '' });
    writeFileSync(join(folder, 'error.log'), '[a.cpp:1]: Bad and/or odd in my notes.txt line : 1');
    expect(engine.query('gameLog', { log: join(folder, 'error.log') })).toMatchObject({
      entries: [{ owner: 'mod', file: 'my notes.txt' }],
    });
  });

  test('takes the longest path that a message may name', () => {
    const { engine, folder } = engineOn({ 'old events/a.txt': '', 'events/a.txt': '' });
    writeFileSync(join(folder, 'error.log'), '[a.cpp:1]: Bad in old events/a.txt line : 1');
    expect(engine.query('gameLog', { log: join(folder, 'error.log') })).toMatchObject({
      entries: [{ file: 'old events/a.txt' }],
    });
  });

  test('follows a log that grows in the middle of a line, and one that starts again', () => {
    const { log, places } = withLog('[a.cpp:1]: Bad in events/base.txt li');
    expect(places()).toEqual(['game events/base.txt:null x1']);
    appendFileSync(log, 'ne : 1\n[a.cpp:1]: Bad in events/base.txt line : 1\n');
    expect(places()).toEqual(['game events/base.txt:1 x2']);
    writeFileSync(log, '[b.cpp:1]: Odd in events/base.txt line : 7\n'.repeat(3));
    expect(places()).toEqual(['game events/base.txt:7 x3']);
  });

  test('an entry stays stale after its file is saved, though the game logs others', () => {
    const { log, root, entries } = withLog('[a.cpp:1]: Bad in events/My events.txt line : 1\n');
    const touch = (file: string, seconds: number) =>
      utimesSync(file, Date.now() / 1000 + seconds, Date.now() / 1000 + seconds);
    expect(entries()[0].stale).toBe(false);
    touch(join(root, 'events/My events.txt'), 10);
    appendFileSync(log, '[a.cpp:1]: Other\n');
    touch(log, 20);
    expect(entries()[0]).toMatchObject({ owner: 'mod', stale: true });
  });

  test('a huge log is read in parts and cut, and its text cannot steer a terminal', () => {
    const many = Array.from({ length: 20_010 }, (_, index) => `[a.cpp:1]: ${index}\n`).join('');
    const { read, entries } = withLog(Buffer.from(`[a.cpp:1]: \x1b[2Jcaf\xe9 ${'x'.repeat(20e6)}\n${many}`, 'latin1'));
    expect(read().isComplete).toBe(false);
    expect(entries()[0].message).toMatch(/^ \[2Jcafé x{1900,2000}$/);
    expect(read()).toMatchObject({ omitted: 11, entries: { length: 20_000 } });
  });

  test('a log that cannot be read is a failure', () => {
    const { engine, root } = withLog('');
    for (const log of [root, join(root, 'none.log')])
      expect(engine.query('gameLog', { log })).toMatchObject({ miss: { code: 'read_failed' } });
  });
});
