export const BOM = '\ufeff';

/**
 * The bytes as UTF-8, with any byte order mark, or undefined if they are not UTF-8. With `isCut` they are a file's
 * beginning, and a character that the cut split is dropped.
 */
export function decodeUtf8(bytes: Uint8Array, isCut = false): string | undefined {
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes, { stream: isCut });
  } catch {
    return undefined;
  }
}

export const withoutBom = (text: string): string => (text.startsWith(BOM) ? text.slice(BOM.length) : text);
