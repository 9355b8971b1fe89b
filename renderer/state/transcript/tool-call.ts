/** For each tool, the field of its input that says what it works on. */
const SUBJECTS = {
  shell: 'command',
  read_file: 'path',
  write_file: 'path',
  edit_file: 'path',
  glob: 'pattern',
  grep: 'pattern',
} as const;

export type KnownTool = keyof typeof SUBJECTS;

export interface ReadCall {
  readonly tool: KnownTool;
  readonly subject: string;
  readonly isPath: boolean;
  /** Where a command was to run, if not in the session's directory. */
  readonly directory?: string;
}

const isKnown = (name: string): name is KnownTool => Object.hasOwn(SUBJECTS, name);

/** Undefined when the model named no such tool, or its input lacks what the tool works on. */
export function readCall(name: string, input: unknown): ReadCall | undefined {
  if (!isKnown(name) || typeof input !== 'object' || input === null) return undefined;
  const subject: unknown = Reflect.get(input, SUBJECTS[name]);
  const directory: unknown = name === 'shell' && Reflect.get(input, 'directory');
  if (typeof subject !== 'string') return undefined;
  return {
    tool: name,
    subject,
    isPath: SUBJECTS[name] === 'path',
    ...(typeof directory === 'string' && { directory }),
  };
}

/** Input that was not JSON is logged as the text that came. */
export function inputText(input: unknown): string {
  return typeof input === 'string' ? input : (JSON.stringify(input, null, 2) ?? '');
}
