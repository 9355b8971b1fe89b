export const changeCalls = {} as const;

export type ChangeEvents = Record<never, never>;
