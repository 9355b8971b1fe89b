// Decides what counts as text, for the file tools, diffs, previews and workspace files alike.

export const BOM = '\ufeff';

export interface Decoded {
  /** The text, including any byte order mark. It is undefined unless the bytes are UTF-8 without a NUL. */
  readonly text: string | undefined;
  readonly isUtf8: boolean;
  /** Whether the bytes hold a NUL, which is Git's test too. UTF-16 can be valid UTF-8, with a NUL after each letter. */
  readonly isBinary: boolean;
}

function decodeUtf8(bytes: Uint8Array, isTruncated: boolean): string | undefined {
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes, { stream: isTruncated });
  } catch {
    return undefined;
  }
}

/** Decodes a file's bytes. With `isTruncated` they are only the start of the file, and a split last character is dropped. */
export function decodeText(bytes: Buffer, isTruncated = false): Decoded {
  const [text, isBinary] = [decodeUtf8(bytes, isTruncated), bytes.includes(0)];
  return { text: isBinary ? undefined : text, isUtf8: text !== undefined, isBinary };
}

export const withoutBom = (text: string): string => (text.startsWith(BOM) ? text.slice(BOM.length) : text);
