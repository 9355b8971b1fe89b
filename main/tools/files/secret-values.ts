// The model sees masks in place of secrets. Before a file tool writes, the real values are put back. It never writes a
// mask, and never copies a secret to a file where it does not belong.
import { lstatSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { realPathOf } from '../../disk/read.ts';
import { isEnvFile } from '../../secrets/env-files.ts';
import { GitState } from '../../secrets/git-state.ts';
import { MASK, type MaskedValue } from '../../secrets/masks.ts';
import { isDefaultOrPlaceholder } from '../../secrets/values.ts';
import type { TextFile } from './text-file.ts';
import { ToolError } from './tool-error.ts';

/** Whether the file holds a secret. Outside an env file, a common value such as `password` does not count. */
const holds = (file: TextFile, value: string): boolean =>
  file.text.includes(value) && (isEnvFile(file.path) || !isDefaultOrPlaceholder(value));

/** Only an env file that stays out of Git may be given a secret that it does not hold yet. */
function mayReceiveSecrets(path: string, old: TextFile | undefined): boolean {
  // A dangling link would put the new file somewhere else, so it is not allowed.
  const folder = old || lstatSync(path, { throwIfNoEntry: false }) ? undefined : realPathOf(dirname(path));
  const real = old?.path ?? (folder && join(folder, basename(path)));
  return real !== undefined && isEnvFile(real) && new GitState().staysOutOfGit(real);
}

/** The model's `text` for the file at `path`, with the real value in place of each mask. */
export function withRealValues(
  text: string,
  path: string,
  old: TextFile | undefined,
  masked: readonly MaskedValue[],
): string {
  let isOpenToSecrets: boolean | undefined;
  return text.replace(MASK, (mask) => {
    const value = masked.find((entry) => entry.mask === mask)?.value;
    if (value === undefined) {
      if (old?.text.includes(mask)) return mask;
      throw new ToolError(
        `Nothing was written: ${mask} looks like a mask for a secret, but is not one that you have been shown since the last summary. Read the file again, and copy its masks exactly.`,
      );
    }
    if (old && holds(old, value)) return value;
    isOpenToSecrets ??= mayReceiveSecrets(path, old);
    if (isOpenToSecrets) return value;
    throw new ToolError(
      `Nothing was written: ${mask} is a mask for a secret that ${path} does not hold. A secret can be copied only into an env file that Git ignores. Use a placeholder here, or have the code read the variable.`,
    );
  });
}

/** Throws if `text` lacks a secret that `old` holds. The model has never seen the value, so it could not put it back. */
export function assertSecretsKept(old: TextFile, text: string, masked: readonly MaskedValue[]): void {
  const lost = masked.filter(({ value }) => holds(old, value) && !text.includes(value)).map(({ mask }) => mask);
  if (lost.length === 0) return;
  const remedy = isEnvFile(old.path) ? 'the shell' : 'edit_file';
  throw new ToolError(
    `Nothing was written: ${old.path} would lose the secret behind ${lost.slice(0, 10).join(', ')}. Keep each mask as it is, and its real value is kept. If the user wants a secret removed or replaced, use ${remedy}.`,
  );
}
