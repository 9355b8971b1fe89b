import { deflateRawSync, inflateRawSync } from 'node:zlib';

/** Below this, deflating costs more than it saves. */
const MIN_DEFLATED_BYTES = 512;

/** zlib's tables and output are fitted to the input: at their usual size, setting them up is most of the work. */
function deflate(bytes: Buffer): Buffer {
  const windowBits = Math.min(15, Math.ceil(Math.log2(bytes.length)) + 1);
  return deflateRawSync(bytes, { level: 1, windowBits, memLevel: windowBits - 7, chunkSize: bytes.length });
}

/** The first byte says whether the rest is deflated. */
export function pack(bytes: Buffer): Buffer {
  const isDeflated = bytes.length >= MIN_DEFLATED_BYTES;
  return Buffer.concat([Buffer.of(Number(isDeflated)), isDeflated ? deflate(bytes) : bytes]);
}

export function unpack(packed: Uint8Array): Buffer {
  return packed[0] ? inflateRawSync(packed.subarray(1)) : Buffer.from(packed.subarray(1));
}
