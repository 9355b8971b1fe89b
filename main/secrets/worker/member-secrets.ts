import { lstatSync, readdirSync } from 'node:fs';
import { join, sep } from 'node:path';
import { stampOf } from '../../disk/file-stamp.ts';
import { isEnvFile, secretsInEnvFile } from '../env-files.ts';
import { GitState } from '../git-state.ts';
import { localTarget, readLocalFile } from '../local-file.ts';
import { keyOf, type Secret, secretOf } from '../values.ts';
import { privateKeysIn } from './private-keys.ts';

interface Listing {
  /** Undefined if the folder had only just changed, since a further change might leave its times as they are. */
  readonly stamp: string | undefined;
  readonly folders: readonly string[];
  readonly files: readonly string[];
}

/** They hold other people's code, or a tool's data, and most of a member's folders. */
const SKIPPED = /^(\.git|\.hg|\.svn|node_modules|\.pnpm-store|\.yarn|\.?venv|site-packages|__pycache__|\.gradle)$/;
const KEY_FILE = /\.(pem|key|p8)$|^id_(rsa|dsa|ecdsa|ed25519)$/i;
/** The shallowest come first. */
const MAX_FOLDERS = 50_000;
const MAX_FILE_BYTES = 1_000_000;

function stampAt(path: string): string | undefined {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    return stats ? stampOf(stats) : 'missing';
  } catch {
    return undefined;
  }
}

/** Windows PowerShell writes UTF-16. */
function textOf(bytes: Buffer): string {
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)];
  return new TextDecoder(encoding).decode(bytes);
}

/** The secrets in one member's env files and key files. A look lists only the folders that have changed since the last. */
export class MemberSecrets {
  /** Values stay when their file changes or goes: a log or a running server may still show them. */
  readonly secrets = new Map<string, Secret>();
  /** What looks secret in env files that Git tracks. Those are ordinary source. */
  readonly committed = new Set<string>();
  private lookedAt = 0;
  private listings = new Map<string, Listing>();
  private readonly fileStamps = new Map<string, string | undefined>();

  constructor(private readonly root: string) {}

  /** A look that began after the time `since` is recent enough, so a burst of commands shares one. */
  look(since: number): void {
    if (this.lookedAt > since && this.lookedAt <= Date.now()) return;
    this.lookedAt = Date.now();
    const git = new GitState();
    const listings = new Map<string, Listing>();
    const queue = [this.root];
    for (const folder of queue) {
      const listing = this.list(folder);
      if (!listing) continue;
      listings.set(folder, listing);
      for (const name of listing.files) this.read(folder, name, git);
      for (const path of listing.folders) if (queue.length < MAX_FOLDERS) queue.push(path);
    }
    this.listings = listings;
  }

  /** Undefined for a folder that is gone, unreadable or a link. */
  private list(folder: string): Listing | undefined {
    try {
      const stats = lstatSync(folder);
      if (!stats.isDirectory()) return undefined;
      const [stamp, known] = [stampOf(stats), this.listings.get(folder)];
      if (stamp && known?.stamp === stamp) return known;
      const [folders, files]: [string[], string[]] = [[], []];
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        const { name } = entry;
        if (!entry.isDirectory()) {
          if ((/env|vars/i.test(name) && isEnvFile(name)) || KEY_FILE.test(name)) files.push(name);
        } else if (!SKIPPED.test(name)) folders.push(folder + sep + name);
      }
      return { stamp, folders, files };
    } catch {
      return undefined;
    }
  }

  private read(folder: string, name: string, git: GitState): void {
    const path = join(folder, name);
    const target = localTarget(folder, name);
    if (!target) return;
    // A tracked file becomes a secret one when it is ignored, though it has not changed itself.
    const stamps = [target, join(folder, '.gitignore'), join(this.root, '.gitignore')].map(stampAt);
    const stamp = stamps.includes(undefined) ? undefined : stamps.join();
    if (stamp && this.fileStamps.get(path) === stamp) return;
    this.fileStamps.set(path, stamp);
    const text = textOf(readLocalFile(folder, name, MAX_FILE_BYTES) ?? Buffer.alloc(0));
    const found = isEnvFile(name)
      ? secretsInEnvFile(text)
      : privateKeysIn(text).map((hit) => secretOf(hit.name, text.slice(hit.start, hit.end)));
    const isSource = found.length > 0 && isEnvFile(name) && git.isTracked(target) && !git.isIgnored(target);
    for (const secret of found) {
      if (isSource) this.committed.add(keyOf(secret));
      else this.secrets.set(keyOf(secret), secret);
    }
  }
}
