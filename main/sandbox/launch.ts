import { networkAccessOf } from '../../app/network.ts';
import { isInPlace } from '../disk/read.ts';
import type { Backend } from './backend.ts';
import { confinedVariables, type Variables } from './environment.ts';
import { type Grant, isHidden } from './grant.ts';
import { commandArguments, type Supervision, supervisionBy } from './launcher.ts';

export interface Invocation {
  readonly program: string;
  readonly args: readonly string[];
  readonly env: Variables;
  readonly stop: Supervision['stop'];
}

/** A command under a grant, ready to be started on pipes or on a terminal. */
export interface Launch {
  readonly grant: Grant;
  /** What the work inside should see. */
  readonly variables: Variables;
  /** Where it starts: the directory asked for or, if that is not available, the private temp. */
  readonly cwd: string;
  readonly isCwdMissing: boolean;
  /** The private temp, as the work inside sees it. */
  readonly temp: string;
  readonly launcher: string;
  readonly forbidsNamedPipes: boolean;
  readonly isOffline: boolean;
  /** Whether a server inside is out of reach of the user's browser and terminals. */
  readonly hasOwnLoopback: boolean;
  /** With `marks`, the launcher says on the terminal when the command starts and when its tree has ended. */
  invocation(argv: readonly string[], variables: Variables, marks?: { started: string; ended: string }): Invocation;
}

/** These would load a member's code into the launcher and bubblewrap, before anything is confined. */
const LOADER_VARIABLE = /^((DY)?LD_\w+|GCONV_PATH|LOCPATH|GLIBC_TUNABLES)$/;

/** Windows programs, and MXC, do not start without these. */
function essentialVariables(user: Variables): Variables {
  const names = ['SYSTEMROOT', 'SYSTEMDRIVE', 'WINDIR', 'LOCALAPPDATA'];
  return Object.fromEntries(Object.entries(user).filter(([name]) => names.includes(name)));
}

function isUsable(cwd: string, grant: Grant): boolean {
  return isInPlace(cwd) && !isHidden(grant, cwd);
}

/** Without a backend, which only `full-access` may ask for, the launcher supervises and confines nothing. */
export function planLaunch(
  launcher: string,
  backend: Backend | null,
  grant: Grant,
  user: Variables,
  wanted?: string,
): Launch {
  const scratch = backend?.scratchInside?.(grant.scratch) ?? grant.scratch;
  const permitted = backend ? confinedVariables(user, grant, scratch) : user;
  const variables = backend?.variablesInside?.(permitted) ?? permitted;
  const isCwdMissing = wanted !== undefined && !isUsable(wanted, grant);
  const cwd = isCwdMissing ? scratch.temp : (wanted ?? scratch.temp);
  const network = networkAccessOf(grant.network, backend?.offline ?? 'on');
  return {
    grant,
    variables,
    cwd,
    isCwdMissing,
    temp: scratch.temp,
    launcher,
    forbidsNamedPipes: backend?.forbidsNamedPipes ?? false,
    isOffline: network !== 'on',
    hasOwnLoopback: network === 'loopback' && !backend?.gaps.includes('host-loopback'),
    invocation(argv, commandVariables, marks) {
      const { late = [], early = [] } = Object.groupBy(Object.entries(commandVariables), ([name]) =>
        LOADER_VARIABLE.test(name) ? 'late' : 'early',
      );
      const innermost = [
        ...[...late, ['PWD', cwd]].flatMap((variable) => ['--env', ...variable]),
        ...(marks ? ['--started', marks.started] : []),
        ...['--chdir', cwd, ...commandArguments(launcher, argv)],
      ];
      const env = { ...essentialVariables(user), ...Object.fromEntries(early) };
      const supervision = supervisionBy(launcher);
      const args = [
        ...supervision.args,
        ...(marks ? ['--ended', marks.ended] : []),
        ...(backend?.confine(grant, { innermost, env, variables: permitted }) ?? innermost),
      ];
      return { program: launcher, args, env, stop: supervision.stop };
    },
  };
}
