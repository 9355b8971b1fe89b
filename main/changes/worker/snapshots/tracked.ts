// What Git tracks, read from its index as gitformat-index(5) lays it out. Git is not run: an undo needs none.
import { readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { namesIn } from '../../../disk/look.ts';
import { configValues, gitLayoutAt, isRepository } from '../../../workspace/git-layout.ts';
import { statsOf, unlessRefused } from '../disk.ts';

const HEADER_BYTES = 12;
const STAT_BYTES = 40;
const HAS_MORE_FLAGS = 0x4000;
/** A split index keeps most of its entries in a second file. */
const INDEX_FILE = /^(index|sharedindex\.\w+)$/;
const MAX_INDEX_BYTES = 256 * 2 ** 20;

/** Names are compared as bytes, and as the file system would. */
const keyOf = (name: Buffer): string =>
  process.platform === 'linux' ? name.toString('latin1') : name.toString().normalize('NFC').toLowerCase();

/** Of a damaged index, those before the damage. */
function* namesInIndex(index: Buffer, hashBytes: number): Generator<Buffer> {
  if (index.length < HEADER_BYTES || index.toString('latin1', 0, 4) !== 'DIRC') return;
  const sharesPrefixes = index.readUInt32BE(4) === 4;
  let name: Buffer = Buffer.alloc(0);
  for (let left = index.readUInt32BE(8), start = HEADER_BYTES; left > 0; left--) {
    let at = start + STAT_BYTES + hashBytes;
    if (at + 2 > index.length) return;
    at += index.readUInt16BE(at) & HAS_MORE_FLAGS ? 4 : 2;
    // How much of the last name to drop: seven bits a byte, each byte after the first adding one.
    let dropped = -1;
    for (let byte = 0x80; sharesPrefixes && byte & 0x80; ) {
      byte = index[at++] ?? 0;
      dropped = (dropped + 1) * 0x80 + (byte & 0x7f);
    }
    const end = index.indexOf(0, at);
    if (end < 0) return;
    const rest = index.subarray(at, end);
    name = sharesPrefixes ? Buffer.concat([name.subarray(0, Math.max(0, name.length - dropped)), rest]) : rest;
    yield name;
    // Otherwise NULs pad an entry to a multiple of eight bytes.
    start = sharesPrefixes ? end + 1 : start + ((end - start + 8) & ~7);
  }
}

interface Index {
  readonly stamp: string;
  /** Of the files, and of the folders above them. */
  readonly keys: ReadonlySet<string>;
}

function readIndex(top: string, known: Index | undefined): Index | undefined {
  const layout = gitLayoutAt(top);
  if (!layout) return undefined;
  const files = namesIn(layout.gitDir)
    .filter((name) => INDEX_FILE.test(name))
    .map((name) => join(layout.gitDir, name))
    .map((path) => ({ path, stats: unlessRefused(() => statsOf(path)) }))
    .filter(({ stats }) => stats?.isFile() && stats.size <= MAX_INDEX_BYTES);
  const stamp = files.map(({ path, stats }) => [path, stats?.ino, stats?.ctimeMs, stats?.size]).join();
  if (stamp === known?.stamp) return known;
  const hashBytes = configValues(join(layout.commonDir, 'config'), 'objectformat').includes('sha256') ? 32 : 20;
  const keys = new Set<string>();
  for (const { path } of files) {
    for (const name of namesInIndex(unlessRefused(() => readFileSync(path)) ?? Buffer.alloc(0), hashBytes)) {
      for (let key = keyOf(name); key && !keys.has(key); key = key.slice(0, Math.max(0, key.lastIndexOf('/')))) {
        keys.add(key);
      }
    }
  }
  return { stamp, keys };
}

/** Serves one walk. An index is read when it is first asked about, unless the walk before read the same one. */
export class Tracked {
  private readonly byTop = new Map<string, Index | undefined>();
  private readonly known: ReadonlyMap<string, Index | undefined> | undefined;
  private readonly tops = new Map<string, string | undefined>();

  constructor(before?: Tracked) {
    this.known = before?.byTop;
  }

  /** Whether Git tracks this file, or one below this folder. */
  has(path: string): boolean {
    const top = this.topAround(dirname(path));
    if (top === undefined) return false;
    if (!this.byTop.has(top)) this.byTop.set(top, readIndex(top, this.known?.get(top)));
    return this.byTop.get(top)?.keys.has(keyOf(Buffer.from(relative(top, path).replaceAll(sep, '/')))) ?? false;
  }

  private topAround(folder: string): string | undefined {
    if (!this.tops.has(folder)) {
      const outer = dirname(folder) === folder ? undefined : this.topAround(dirname(folder));
      this.tops.set(folder, isRepository(folder) ? folder : outer);
    }
    return this.tops.get(folder);
  }
}
