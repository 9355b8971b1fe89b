/** A path as one word for a POSIX shell or, on Windows, for PowerShell, which also ends a string at a curly quote. */
export function shellWord(path: string, platform: string): string {
  // A terminal would act on a control character instead of typing it.
  const text = path.replace(/\p{Cc}/gu, '?');
  if (platform === 'win32') return /^[\p{L}\p{N}_.:\\-]+$/u.test(text) ? text : `'${text.replace(/['‘’‚‛]/g, '$&$&')}'`;
  return /^[\p{L}\p{N}_./-]+$/u.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
