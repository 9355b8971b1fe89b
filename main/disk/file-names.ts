// On Linux a file name is any bytes. Each byte that is not part of a UTF-8 character is carried in a string as a lone
// surrogate, from U+DC80 to U+DCFF, so that the name can be turned back into exactly the same bytes.
import { isUtf8 } from 'node:buffer';

const ESCAPE_BASE = 0xdc00;
const ESCAPED_BYTE = /([\udc80-\udcff])/u;
const CHARACTER_LENGTHS = [1, 2, 3, 4];

/** Decodes bytes that hold file names, such as Git's output, and escapes each byte that is not UTF-8. */
export function decodeNames(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  let text = '';
  for (let at = 0; at < bytes.length; ) {
    const length = CHARACTER_LENGTHS.find((tried) => isUtf8(bytes.subarray(at, at + tried)));
    text += length ? bytes.toString('utf8', at, at + length) : String.fromCharCode(ESCAPE_BASE + bytes.readUint8(at));
    at += length ?? 1;
  }
  return text;
}

/** The reverse of `decodeNames`. */
export function encodeNames(text: string): Buffer {
  // `split` puts what the pattern captured at the odd positions.
  const parts = text.split(ESCAPED_BYTE);
  return Buffer.concat(
    parts.map((part, index) => (index % 2 === 1 ? Buffer.of(part.charCodeAt(0) - ESCAPE_BASE) : Buffer.from(part))),
  );
}

/** Converts a path with escaped bytes to the form that `node:fs` needs. */
export const pathOnDisk = (path: string): string | Buffer =>
  path.isWellFormed() || process.platform === 'win32' ? path : encodeNames(path);
