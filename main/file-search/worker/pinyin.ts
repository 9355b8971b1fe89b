// This module is loaded only for a member with Chinese names, because the dictionary is larger than most indexes.
import { pinyin } from 'pinyin-pro';
import { HAN } from './characters.ts';
import { NO_FOLDER, PathTable } from './path-table.ts';

const HAN_RUNS = new RegExp(`${HAN.source}+`, 'g');
/** A cache of readings, since every change to a member rebuilds its table. */
const readings = new Map<string, string>();

/**
 * Converts a run of Chinese characters to pinyin. The run is converted whole, because a character's reading depends on
 * its word. Each syllable is capitalised, so that it counts as a word.
 */
function readingOf(run: string): string {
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

/**
 * A second table of a member's entries that have Chinese in their path, spelled in pinyin so that `sheji` and `sj`
 * match `设计`.
 */
export class Pinyin {
  readonly table: PathTable;
  /** For each entry in this table, the same entry in the member's own table. */
  readonly origins: number[] = [0];

  constructor(source: PathTable) {
    this.table = new PathTable(this.spell(source.nameOf(0)));
    const ownFolders = new Map([[0, 0]]);
    const ownFolderOf = (folder: number): number => {
      const ownFolder =
        ownFolders.get(folder) ?? this.addFolder(source, folder, ownFolderOf(source.folderParents[folder] as number));
      ownFolders.set(folder, ownFolder);
      return ownFolder;
    };
    const hasHan: boolean[] = [];
    for (const [folder, entry] of source.folderEntries.entries()) {
      const parent = source.folderParents[folder] as number;
      hasHan[folder] = parent !== NO_FOLDER && (hasHan[parent] || source.hasHan(entry));
      if (hasHan[folder]) ownFolderOf(folder);
    }
    source.forEachFile((entry, folder) => {
      if (!hasHan[folder] && !source.hasHan(entry)) return;
      this.table.add(ownFolderOf(folder), this.spell(source.nameOf(entry)));
      this.origins.push(entry);
    });
    this.table.finish();
  }

  spell(text: string): string {
    return text.replace(HAN_RUNS, readingOf);
  }

  /** Maps each position in `spell(text)` to its position in `text`. */
  originalPositions(text: string): number[] {
    const syllables = (text.match(HAN_RUNS) ?? [])
      .flatMap((run) => readingOf(run).match(/[A-Z][a-z]*|./g) ?? [])
      .values();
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
