// "OpenAI-compatible" servers, gateways and stand-ins differ in small ways that the SDK takes for faults.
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
    // It is passed on as it is, and the SDK says what is wrong with it.
    return undefined;
  }
}

/** Takes a stream's text, and gives events that the SDK accepts. One that just breaks off is still seen to. */
function regularEvents(): TransformStream<string, string> {
  let unfinished = '';
  /** All that has come, for as long as none of it is an event. */
  let whole: string | undefined = '';
  let hasFinishReason = false;

  function regular(line: string): string {
    const parsed = parse(line.replace(DATA, ''));
    if (!parsed || 'error' in parsed) return line;
    hasFinishReason ||= parsed.choices.some(({ finish_reason }) => finish_reason);
    // A chunk that only counts tokens may have no `choices`.
    return `data: ${JSON.stringify(parsed)}`;
  }

  function take(text: string, output: TransformStreamDefaultController<string>): boolean {
    const lines = (unfinished + text).split('\n');
    unfinished = lines.pop() as string;
    for (const line of lines) {
      const isData = DATA.test(line);
      if (line.replace(DATA, '').trim() === '[DONE]') {
        // The end is the end, with no reason given, and with the connection held open.
        output.enqueue(hasFinishReason ? '\n' : `\ndata: ${STOP}\n\n`);
        output.terminate();
        return false;
      }
      whole = isData || whole === undefined ? undefined : `${whole}${line}\n`;
      output.enqueue(`${isData ? regular(line) : line}\n`);
    }
    return true;
  }

  return new TransformStream({
    transform: (text, output) => void take(text, output),
    flush(output) {
      const completion = take('\n\n', output) && whole ? parse(whole) : undefined;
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

export function forgivingLooseStreams(fetch: typeof globalThis.fetch): typeof globalThis.fetch {
  return async (input, init) => {
    const response = await fetch(input, init);
    if (!response.ok || !response.body) return response;
    const body = response.body
      .pipeThrough(new TextDecoderStream())
      .pipeThrough(regularEvents())
      .pipeThrough(new TextEncoderStream());
    return new Response(body, { status: response.status, headers: response.headers });
  };
}
