import type { Handlers } from '../../app/bridge.ts';
import type { Terminals } from '../terminal/terminals.ts';

export function terminalCalls(terminals: Terminals): Handlers<'terminals'> {
  return {
    'terminals.list': () => terminals.restored.then(() => terminals.list()),
    'terminals.open': (request) => terminals.open(request),
    'terminals.attach': ({ id }) => terminals.require(id).output.attach(),
    'terminals.write': ({ id, data }) => terminals.write(id, data),
    'terminals.close': ({ id, stopRunning }) => terminals.closeTab(id, stopRunning),
    // These three calls can arrive just after the terminal was closed, which is not an error.
    'terminals.acknowledge': ({ id, length }) => terminals.find(id)?.output.acknowledge(length),
    'terminals.resize': ({ id, ...size }) => terminals.find(id)?.resize(size),
    'terminals.job': ({ id }) => terminals.find(id)?.programs()[0] ?? null,
  };
}
