export const fileCalls = {} as const;

export type FileEvents = Record<never, never>;
