import { hash } from 'node:crypto';
import {
  accessSync,
  chmodSync,
  constants,
  mkdirSync,
  readdirSync,
  readlinkSync,
  rmdirSync,
  symlinkSync,
  unlinkSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import type { KeptReason } from '../../../../app/changes.ts';
import { samePath } from '../../../../app/paths.ts';
import { canAccess, realPathOf } from '../../../disk/look.ts';
import { replaceFile } from '../../../disk/replace-file.ts';
import { isSameState, kindOf, permissionsOf, type State } from '../../entry.ts';
import type { Step } from '../../undo-rules.ts';
import { statsOf, unlessRefused } from '../disk.ts';
import { unpack } from '../packing.ts';
import { readRegular } from './copy.ts';

/** With the bytes of `to`, in base64, if that is a file. */
export type LoadedStep = Step & { readonly packed?: string };
/** `needless`: it is as it should be already. */
export type Outcome = 'done' | 'needless' | KeptReason;

/** Equal to no state that a snapshot holds. */
const UNKNOWN: State = { kind: 'file', mode: -1 };

function stateAt(path: string): State | undefined {
  const stats = statsOf(path);
  if (!stats) return undefined;
  const [kind, mode] = [kindOf(stats), permissionsOf(stats)];
  if (kind === 'folder') return { kind, mode };
  if (kind === 'link') return { kind, mode, content: readlinkSync(path) };
  const file = readRegular(path);
  return file ? { kind: 'file', mode, content: hash('sha256', file.bytes) } : UNKNOWN;
}

function write({ path, from, to }: Step, bytes: Buffer): void {
  // A file takes the place of another in one step.
  if (from && (from.kind !== to?.kind || from.kind === 'link')) (from.kind === 'folder' ? rmdirSync : unlinkSync)(path);
  if (to?.kind === 'link') symlinkSync(to.content ?? '', path);
  else if (to?.kind === 'file') replaceFile(path, bytes, { mode: to.mode, fsync: false });
  else if (to && from?.kind !== 'folder') mkdirSync(path);
  if (to?.kind === 'folder') chmodSync(path, to.mode);
}

/** Takes the steps of one undo, in order. */
export class Restorer {
  /** What a preview's steps so far would have made of each path. */
  private readonly imagined = new Map<string, State | undefined>();

  restore(steps: readonly LoadedStep[], isPreview: boolean): Outcome[] {
    return steps.map((step) => unlessRefused(() => this.take(step, isPreview)) ?? 'refused');
  }

  private take(step: LoadedStep, isPreview: boolean): Outcome {
    const { path, from, to, packed } = step;
    const bytes = packed === undefined ? undefined : unpack(Buffer.from(packed, 'base64'));
    const parent = dirname(path);
    const isInImagined = this.imagined.get(parent)?.kind === 'folder';
    const isInPlace = samePath(realPathOf(parent) ?? '', parent) && statsOf(parent)?.isDirectory();
    // Through a link, the same name is another file.
    if (!isInPlace && !isInImagined) return to || realPathOf(path) ? 'changed' : 'needless';

    const onDisk = isInPlace ? stateAt(path) : undefined;
    const current = this.imagined.has(path) ? this.imagined.get(path) : onDisk;
    if (isSameState(current, to)) return 'needless';
    if (!isSameState(current, from)) return 'changed';
    if (from?.kind === 'folder' && to?.kind !== 'folder' && !this.isEmpty(path)) return 'not-empty';
    if (isPreview) {
      const staysInPlace = from?.kind === to?.kind && to?.kind !== 'link' && canAccess(path, constants.W_OK);
      if (!isInImagined && !staysInPlace) accessSync(parent, constants.W_OK);
      this.imagined.set(path, to);
      return 'done';
    }
    if (to?.kind === 'file' && (!bytes || hash('sha256', bytes) !== to.content)) return 'no-copy';
    write(step, bytes ?? Buffer.alloc(0));
    return 'done';
  }

  private isEmpty(folder: string): boolean {
    const isGone = (path: string): boolean => this.imagined.has(path) && !this.imagined.get(path);
    return readdirSync(folder).every((name) => isGone(join(folder, name)));
  }
}
