import { deflateRawSync, inflateRawSync } from 'node:zlib';

/** Below this, deflating costs more than it saves. */
const MIN_DEFLATED_BYTES = 512;

/** The first byte says whether the rest is deflated. */
export function pack(bytes: Buffer): Buffer {
  const isDeflated = bytes.length >= MIN_DEFLATED_BYTES;
  return Buffer.concat([Buffer.of(Number(isDeflated)), isDeflated ? deflateRawSync(bytes, { level: 1 }) : bytes]);
}

export function unpack(packed: Uint8Array): Buffer {
  return packed[0] ? inflateRawSync(packed.subarray(1)) : Buffer.from(packed.subarray(1));
}
