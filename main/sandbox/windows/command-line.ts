/** Windows passes a program one string. This is the inverse of how the C runtime, Rust and .NET split it. */
export function commandLineOf(argv: readonly string[]): string {
  return argv
    .map((argument) => {
      if (/^[^\s"]+$/.test(argument)) return argument;
      // Backslashes are literal, except before a quote, the closing one included.
      return `"${argument.replace(/(\\*)("|$)/g, (_match, slashes: string, quote: string) => slashes + slashes + (quote && '\\"'))}"`;
    })
    .join(' ');
}
