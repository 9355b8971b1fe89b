import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { CALL_CHANNEL, EVENT_CHANNEL, type PreloadSetup, SETUP_CHANNEL } from './channels.ts';

type Listener = (payload: unknown) => void;

const { callNames, environment }: PreloadSetup = ipcRenderer.sendSync(SETUP_CHANNEL);

const groups: Record<string, Record<string, (input?: unknown) => Promise<unknown>>> = {};
for (const name of callNames) {
  const [group, verb] = name.split('.') as [string, string];
  groups[group] = { ...groups[group], [verb]: (input) => ipcRenderer.invoke(CALL_CHANNEL, name, input) };
}

const subscriptions = new Set<{ readonly name: string; readonly listener: Listener }>();
ipcRenderer.on(EVENT_CHANNEL, (_event, batch: [string, unknown][]) => {
  for (const [published, payload] of batch) {
    for (const { name, listener } of subscriptions) if (name === published) listener(payload);
  }
});

contextBridge.exposeInMainWorld('banyan', {
  ...groups,
  environment,
  on(name: string, listener: Listener): () => void {
    const subscription = { name, listener };
    subscriptions.add(subscription);
    return () => void subscriptions.delete(subscription);
  },
  pathOf: (file: File): string => webUtils.getPathForFile(file),
});
