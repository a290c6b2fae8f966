import { grown, type Name } from '../base/names';
import { ASPECT_SHIFT, NAME_MASK, type Aspect } from './dependency-tracker';

/** All that some files have ever looked up. */
export class LookupUnion {
  /** By name. */
  private aspects: Uint8Array = new Uint8Array(0);

  add(lookups: Int32Array): void {
    for (let i = 0; i < lookups.length; i++) {
      const name = lookups[i] & NAME_MASK;
      if (name >= this.aspects.length) this.aspects = grown(this.aspects, name);
      this.aspects[name] |= lookups[i] >> ASPECT_SHIFT;
    }
  }

  hasAny(changes: ReadonlyMap<Name, Aspect>): boolean {
    for (const [name, aspects] of changes) if (name < this.aspects.length && this.aspects[name] & aspects) return true;
    return false;
  }
}
