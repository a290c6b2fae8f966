/** `[GetPlayer.GetCapital.GetName]`: members of data types, as the Jomini games write commands. */
import { closest, distance } from 'fastest-levenshtein';
import type { Names } from '../../base/names';
import type { DataTypes } from './data-types';
import type { Judge, Verdict } from './verdict';

/**
 * An unknown first word may be a concept, a macro or a scope that the game's code saves, so it ends the check. So does
 * a type that the dump does not describe.
 */
export function dataCommands(names: Names, { globals, types }: DataTypes): Judge {
  return ([first, ...rest]) => {
    const verdict: Verdict = { unchecked: false, references: [] };
    const head = names.text(first);
    let type = types.get(head)?.size ? head : globals.get(head);
    for (const [index, spelling] of rest.entries()) {
      const members = type === undefined ? undefined : types.get(type);
      if (type === undefined || !members?.size) break;
      const member = names.text(spelling);
      if (!members.has(member)) {
        const nearest = closest(member, [...members.keys()]);
        const slip = distance(member, nearest) <= 2 ? nearest : undefined;
        // Each patch of the game adds members, so one that is like no other is most often just newer than the dump.
        const severity = slip === undefined ? 'info' : 'warning';
        return { ...verdict, fault: { step: index + 1, severity, kind: 'unknownMember', type, slip } };
      }
      type = members.get(member);
    }
    return verdict;
  };
}
