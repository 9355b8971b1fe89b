// "OpenAI-compatible" servers, gateways and stand-ins deviate in small ways that the SDK treats as errors. This evens them out.
import { z } from 'zod';

const record = z.record(z.string(), z.unknown());
const chunk = z.looseObject({
  choices: z.array(z.looseObject({ message: record.nullish(), finish_reason: z.string().nullish() })).default([]),
});
const DATA = /^data: ?/;
const STOP = JSON.stringify({ choices: [{ delta: {}, finish_reason: 'stop' }] });

function parse(json: string): z.infer<typeof chunk> | undefined {
  try {
    return chunk.parse(JSON.parse(json));
  } catch {
    // The line is passed on unchanged, and the SDK reports what is wrong with it.
    return undefined;
  }
}

/** Rewrites a response's text as server-sent events that the SDK accepts. A stream that breaks off still fails. */
function normalizeEvents(): TransformStream<string, string> {
  let partialLine = '';
  /** The whole body so far. It becomes undefined at the first event, since the server is then known to stream. */
  let whole: string | undefined = '';
  let hasFinishReason = false;

  function normalizeLine(line: string): string {
    const parsed = parse(line.replace(DATA, ''));
    if (!parsed || 'error' in parsed) return line;
    hasFinishReason ||= parsed.choices.some(({ finish_reason }) => finish_reason);
    // A chunk that only counts tokens may have no `choices`.
    return `data: ${JSON.stringify(parsed)}`;
  }

  /** Returns false once the stream has ended. */
  function consume(text: string, output: TransformStreamDefaultController<string>): boolean {
    const lines = (partialLine + text).split('\n');
    partialLine = lines.pop() as string;
    for (const line of lines) {
      const isData = DATA.test(line);
      if (line.replace(DATA, '').trim() === '[DONE]') {
        // `[DONE]` ends the response, even if no finish reason came, and even if the connection stays open.
        output.enqueue(hasFinishReason ? '\n' : `\ndata: ${STOP}\n\n`);
        output.terminate();
        return false;
      }
      whole = isData || whole === undefined ? undefined : `${whole}${line}\n`;
      output.enqueue(`${isData ? normalizeLine(line) : line}\n`);
    }
    return true;
  }

  return new TransformStream({
    transform: (text, output) => void consume(text, output),
    flush(output) {
      const completion = consume('\n\n', output) && whole ? parse(whole) : undefined;
      if (!completion) return;
      // The server does not stream, and has sent the whole response.
      const choices = completion.choices.map(({ message, finish_reason }) => ({
        delta: message,
        finish_reason: finish_reason ?? 'stop',
      }));
      output.enqueue(`data: ${JSON.stringify({ ...completion, choices })}\n\n`);
    },
  });
}

/** A `fetch` whose response streams are rewritten into the form that the SDK expects. */
export function withNormalizedStreams(fetch: typeof globalThis.fetch): typeof globalThis.fetch {
  return async (input, init) => {
    const response = await fetch(input, init);
    if (!response.ok || !response.body) return response;
    const body = response.body
      .pipeThrough(new TextDecoderStream())
      .pipeThrough(normalizeEvents())
      .pipeThrough(new TextEncoderStream());
    return new Response(body, { status: response.status, headers: response.headers });
  };
}
