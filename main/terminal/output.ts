/** In UTF-16 code units. Output pauses when the window is this far behind, so Ctrl+C never waits behind much. */
const HIGH_WATER = 384_000;
const LOW_WATER = 128_000;
const SCROLLBACK_LENGTH = 1_000_000;
/** A flood arrives in pieces of 4 KB. They are gathered for this long; an echo after a pause is sent at once. */
const GATHER_MS = 4;

interface Sink {
  send(data: string, replay: boolean): void;
  setPaused(isPaused: boolean): void;
}

/** A terminal's output on its way to the window: bounded scrollback, batching, and flow control by acknowledgement. */
export class TerminalOutput {
  private readonly scrollback: string[] = [];
  private scrollbackLength = 0;
  private isCut = false;
  private gathered = '';
  private timer: NodeJS.Timeout | undefined;
  private isAttached = false;
  private wasSeen = false;
  private unacknowledged = 0;

  constructor(private readonly sink: Sink) {}

  /** Scrollback from an earlier run. */
  restore(text: string): void {
    this.keep(text);
    this.wasSeen = true;
  }

  push(data: string): void {
    this.gathered += data;
    if (!this.timer) this.flush();
  }

  /** Everything kept, from the start of a line. */
  text(): string {
    const text = this.scrollback.join('') + this.gathered;
    return this.isCut ? text.slice(text.indexOf('\n') + 1) : text;
  }

  attach(): void {
    this.detach();
    this.flush();
    this.isAttached = true;
    // A shell's first output may hold queries that it is still waiting on, so only a second showing is a replay.
    if (this.wasSeen) this.sink.send(this.text(), true);
    else this.send(this.text());
    this.wasSeen = true;
  }

  /** With no window to wait for, output runs on into the scrollback. */
  detach(): void {
    this.isAttached = false;
    this.acknowledge(this.unacknowledged);
  }

  acknowledge(length: number): void {
    this.unacknowledged = Math.max(0, this.unacknowledged - length);
    if (this.unacknowledged < LOW_WATER) this.sink.setPaused(false);
  }

  private flush(): void {
    const data = this.gathered;
    this.gathered = '';
    clearTimeout(this.timer);
    this.timer = data === '' ? undefined : setTimeout(() => this.flush(), GATHER_MS);
    if (data === '') return;
    this.keep(data);
    if (this.isAttached) this.send(data);
  }

  private send(data: string): void {
    this.sink.send(data, false);
    this.unacknowledged += data.length;
    if (this.unacknowledged > HIGH_WATER) this.sink.setPaused(true);
  }

  private keep(data: string): void {
    const last = this.scrollback.length - 1;
    // Keystrokes are joined, so that the list stays short.
    if (last >= 0 && (this.scrollback[last] as string).length < 16_000) this.scrollback[last] += data;
    else this.scrollback.push(data);
    this.scrollbackLength += data.length;
    while (this.scrollbackLength - (this.scrollback[0] as string).length > SCROLLBACK_LENGTH) {
      this.scrollbackLength -= (this.scrollback.shift() as string).length;
      this.isCut = true;
    }
  }
}
