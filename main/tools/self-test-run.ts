import type { SelfTestDependencies } from '../sandbox/self-test.ts';
import { type HostProgram, ToolHost } from './tool-host.ts';

/** Runs a self-test through a real tool host, for systems where the host and its shell have to prove themselves too. */
export function runWithToolHost(program: HostProgram): SelfTestDependencies['run'] {
  return async (launch, command, timeoutMs) => {
    const host = new ToolHost('', launch, program);
    const timer = setTimeout(() => host.revoke(), timeoutMs);
    const { outcome, answer, failure } = await host.read({ type: 'command', command, cwd: launch.cwd });
    clearTimeout(timer);
    host.revoke();
    await host.ended;
    return answer.exitCode === 0 ? undefined : String(failure?.values.detail ?? (answer.output || outcome));
  };
}
