// Loaded only for a member with Chinese names: the dictionary is larger than most indexes.
import { pinyin } from 'pinyin-pro';
import { HAN } from './characters.ts';
import { NO_FOLDER, PathTable } from './path-table.ts';

const RUNS = new RegExp(`${HAN.source}+`, 'g');
/** Kept, because each change to a member makes its table anew. */
const readings = new Map<string, string>();

/** A whole run is read at once, since a character's sound depends on its word. Capitals make each syllable a word. */
function read(run: string): string {
  const reading =
    readings.get(run) ??
    pinyin(run, { toneType: 'none', type: 'array', v: true })
      .map((syllable, index) =>
        /^[a-z]+$/.test(syllable) ? syllable.charAt(0).toUpperCase() + syllable.slice(1) : run[index],
      )
      .join('');
  readings.set(run, reading);
  return reading;
}

/** The entries of a member that have Chinese in their path, spelled so that `sheji` and `sj` match `设计`. */
export class Pinyin {
  readonly table: PathTable;
  /** By entry here, the entry in the member's own table. */
  readonly origins: number[] = [0];

  constructor(source: PathTable) {
    this.table = new PathTable(this.spell(source.nameOf(0)));
    const places = new Map([[0, 0]]);
    const placeOf = (folder: number): number => {
      const place =
        places.get(folder) ?? this.addFolder(source, folder, placeOf(source.folderParents[folder] as number));
      places.set(folder, place);
      return place;
    };
    const hasHan: boolean[] = [];
    for (const [folder, entry] of source.folderEntries.entries()) {
      const parent = source.folderParents[folder] as number;
      hasHan[folder] = parent !== NO_FOLDER && (hasHan[parent] || source.hasHan(entry));
      if (hasHan[folder]) placeOf(folder);
    }
    source.forEachFile((entry, folder) => {
      if (!hasHan[folder] && !source.hasHan(entry)) return;
      this.table.add(placeOf(folder), this.spell(source.nameOf(entry)));
      this.origins.push(entry);
    });
    this.table.finish();
  }

  spell(text: string): string {
    return text.replace(RUNS, read);
  }

  /** By position in `spell(text)`, the position in `text`. */
  positionsIn(text: string): number[] {
    const syllables = (text.match(RUNS) ?? []).flatMap((run) => read(run).match(/[A-Z][a-z]*|./g) ?? []).values();
    return text
      .split('')
      .flatMap((unit, at) => Array<number>(HAN.test(unit) ? (syllables.next().value?.length ?? 1) : 1).fill(at));
  }

  private addFolder(source: PathTable, folder: number, parent: number): number {
    const entry = source.folderEntries[folder] as number;
    this.origins.push(entry);
    return this.table.addFolder(parent, this.spell(source.nameOf(entry)));
  }
}
