/** The system's name for what went wrong, such as `ENOENT`. An error that has none is given in full. */
export const codeOf = (error: unknown): string => (error as NodeJS.ErrnoException).code ?? String(error);
