/** Ignore files count without Git, but only those in the member: one above it may be about something else. */
export const BY_ITSELF: readonly string[] = ['--no-require-git', '--no-ignore-parent'];
