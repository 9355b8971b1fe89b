import { posix, win32 } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Failure } from '../../app/failure.ts';

/** Explorer's Properties dialog and some chat programs put direction marks or a byte order mark around a path. */
const PADDING = /^[\s\u200b-\u200f\u202a-\u202e]+|[\s\u200b-\u200f\u202a-\u202e]+$/g;
const QUOTED = /^(?:"(.*)"|'(.*)'|“(.*)”|‘(.*)’|`(.*)`)$/s;

/**
 * The absolute paths that typed or pasted text may mean, most literal first: a folder's real name may end in a space
 * or hold a backslash, so the caller takes the first one that exists.
 */
export function readingsOf(text: string, home: string, windows: boolean): [string, ...string[]] {
  const paths = windows ? win32 : posix;
  const trimmed = text.replace(PADDING, '');
  let plain = QUOTED.exec(trimmed)?.slice(1).join('') ?? trimmed;
  if (plain === '') throw new Failure('invalid', 'failure.emptyPath');

  const unusable = new Failure('invalid', 'failure.badPath', { path: text });
  if (/^file:/i.test(plain)) {
    try {
      plain = fileURLToPath(plain, { windows });
    } catch {
      throw unusable;
    }
  }
  if (plain.includes('\0')) throw unusable;
  // A Chinese input method types the full-width tilde.
  plain = plain.replace(windows ? /^[~～](?=$|[\\/])/ : /^[~～](?=$|\/)/, () => home);

  // On Windows, `\code` is absolute to Node, but means a different folder on each drive.
  const isFull = (path: string): boolean => (windows ? /^([a-z]:[\\/]|[\\/]{2})/i.test(path) : path.startsWith('/'));
  const shellEscaped = windows ? [] : [plain.replace(/\\(.)/g, '$1')];
  const [first, ...others] = new Set([text, plain, ...shellEscaped].filter(isFull).map((path) => paths.resolve(path)));
  if (first === undefined) throw new Failure('invalid', 'failure.notAbsolute', { path: text });
  return [first, ...others];
}
