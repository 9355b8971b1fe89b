/** In UTF-16 code units. The start of an output shows what ran, and the end shows how it ended. */
const HEAD_LENGTH = 24_000;
const TAIL_LENGTH = 40_000;

/** The longest text that a `BoundedOutput` gives by default, including the line that says how much was left out. */
export const MAX_OUTPUT_LENGTH: number = HEAD_LENGTH + TAIL_LENGTH + 100;

/** Keeps the head and the tail of an output of any length. */
export class BoundedOutput {
  private head = '';
  private tail = '';
  private total = 0;

  constructor(
    private readonly headLength: number = HEAD_LENGTH,
    private readonly tailLength: number = TAIL_LENGTH,
  ) {}

  get isCut(): boolean {
    return this.total > this.headLength + this.tailLength;
  }

  push(text: string): void {
    const room = this.headLength - this.head.length;
    this.total += text.length;
    this.head += text.slice(0, room);
    this.tail = (this.tail + text.slice(room)).slice(-this.tailLength);
  }

  text(): string {
    if (!this.isCut) return this.head + this.tail;
    const omitted = this.total - this.head.length - this.tail.length;
    // A cut may fall inside a surrogate pair.
    return `${this.head}\n[… ${omitted} characters omitted …]\n${this.tail}`.toWellFormed();
  }
}
