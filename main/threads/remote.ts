// A small typed RPC: method calls on an object that lives in another thread or process.
import { createInterface } from 'node:readline';
import type { MessagePort } from 'node:worker_threads';
import type { Failure } from '../../app/failure.ts';

/** One method call, as it is sent to the other side. */
export interface RpcRequest {
  readonly id: number;
  readonly method: string;
  readonly args: readonly unknown[];
}

/** The result of the request with the same id: the method's value, or the message of the error that it threw. */
export interface RpcReply {
  readonly id: number;
  readonly value?: unknown;
  readonly error?: string;
}

type ArgumentsOf<Method> = Method extends (...args: infer Args) => unknown ? Args : never;
type ValueOf<Method> = Method extends (...args: never) => infer Value ? Awaited<Value> : never;

async function handle(served: object, { id, method, args }: RpcRequest): Promise<RpcReply> {
  try {
    return { id, value: await Reflect.apply(Reflect.get(served, method), served, args) };
  } catch (error) {
    return { id, error: error instanceof Error ? error.message : String(error) };
  }
}

/** Serves an object's methods on a thread's message port. Messages that are not requests are left to other listeners. */
export function serve(served: object, port: MessagePort): void {
  port.on('message', async (message: RpcRequest) => {
    if ('method' in message) port.postMessage(await handle(served, message));
  });
}

/** Serves an object's methods on this process's stdin and stdout, with one JSON value per line. */
export function serveLines(served: object, onClose: () => void): void {
  createInterface(process.stdin)
    .on('line', async (line) => process.stdout.write(`${JSON.stringify(await handle(served, JSON.parse(line)))}\n`))
    .on('close', onClose);
}

/** The client of an object that is served elsewhere. Its owner carries the messages, through `send` and `receive`. */
export class Remote<Served> {
  private readonly pending = new Map<number, PromiseWithResolvers<unknown>>();
  private lastId = 0;
  private failure: Failure | undefined;

  constructor(
    private readonly send: (request: RpcRequest) => void,
    private readonly toFailure: (detail: string) => Failure,
  ) {}

  get isClosed(): boolean {
    return this.failure !== undefined;
  }

  call<Method extends keyof Served & string>(
    method: Method,
    ...args: ArgumentsOf<Served[Method]>
  ): Promise<ValueOf<Served[Method]>> {
    if (this.failure) return Promise.reject(this.failure);
    const reply = Promise.withResolvers<unknown>();
    this.pending.set(++this.lastId, reply);
    this.send({ id: this.lastId, method, args });
    return reply.promise as Promise<ValueOf<Served[Method]>>;
  }

  receive({ id, value, error }: RpcReply): void {
    if (error === undefined) this.pending.get(id)?.resolve(value);
    else this.pending.get(id)?.reject(this.toFailure(error));
    this.pending.delete(id);
  }

  /** Rejects all pending and future calls. If the client is closed twice, the first failure is the one reported. */
  close(failure: Failure): void {
    this.failure ??= failure;
    for (const { reject } of this.pending.values()) reject(this.failure);
    this.pending.clear();
  }
}
