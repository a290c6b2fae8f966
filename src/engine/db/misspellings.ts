import { distance } from 'fastest-levenshtein';
import { IntList } from '../base/int-list';
import type { Name, Names } from '../base/names';
import { bitCount, lettersOf } from '../base/nearest';

/** No suggestion is further from the wrong word than this. */
export const MOST_EDITS = 3;
/** With more changed names than this, comparing them all costs as much as checking again. */
const MOST_COMPARED = 2000;

const enum Column {
  Marker,
  Word,
  Letters,
  Width,
}

/**
 * A suggestion changes only when a name near the wrong word comes or goes. So a file does not depend on the whole set
 * that it was offered a name from, but looks up a marker: a name that stands for "anything near this word".
 */
export class Misspellings {
  private readonly prefix: Name;
  /** The markers among the first `scanned` names. Being names, they come back with the cache. */
  private readonly rows = new IntList();
  private scanned = 0;

  constructor(private readonly names: Names) {
    this.prefix = names.id('{near}');
  }

  /** Takes a folded name. */
  markerOf(word: Name): Name {
    return this.names.join(this.prefix, word);
  }

  /** The markers of the words that any of these folded names could be suggested for. */
  near(changed: readonly Name[]): Name[] {
    const { names, rows } = this;
    this.scan();
    const markers: Name[] = [];
    if (changed.length > MOST_COMPARED) {
      for (let row = 0; row < rows.length; row += Column.Width) markers.push(rows.items[row + Column.Marker]);
      return markers;
    }
    for (const name of changed) {
      const letters = lettersOf(names, name);
      for (let row = 0; row < rows.length; row += Column.Width) {
        if (bitCount(letters ^ rows.items[row + Column.Letters]) > 2 * MOST_EDITS) continue;
        if (this.isNear(name, rows.items[row + Column.Word])) markers.push(rows.items[row + Column.Marker]);
      }
    }
    return markers;
  }

  private isNear(name: Name, word: Name): boolean {
    const { names } = this;
    if (Math.abs(names.length(name) - names.length(word)) > MOST_EDITS) return false;
    return distance(names.text(name), names.text(word)) <= MOST_EDITS;
  }

  private scan(): void {
    const { names, rows, prefix } = this;
    for (const marker of names.allStartingWith(prefix, this.scanned)) {
      const word = names.slice(marker, names.length(prefix));
      rows.pushThree(marker, word, lettersOf(names, word));
    }
    this.scanned = names.count;
  }
}
