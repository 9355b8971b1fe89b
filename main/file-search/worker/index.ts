// One workspace's index, on a thread of its own. It starts no process: main lists the files for it.
import { setImmediate } from 'node:timers/promises';
import { type MessagePort, parentPort } from 'node:worker_threads';
import { serve } from '../../threads/remote.ts';
import type { FromWorker, Index, SearchRoot, ToWorker } from '../protocol.ts';
import { type List, MemberIndex } from './member-index.ts';
import { rank } from './ranking.ts';

/** After this long, a search that asked for a current index is answered from what there is. */
const PATIENCE_MS = 8000;
const CHANGE_NOTICE_MS = 150;
/** ripgrep uses every core by itself. A few at once hide the start of each one's sandbox. */
const LISTINGS_AT_ONCE = 3;

const port = parentPort as MessagePort;
const send = (message: FromWorker): void => port.postMessage(message);

const listings = new Map<number, { onChunk(chunk: Uint8Array): void; resolve(isComplete: boolean): void }>();
const lanes: Promise<unknown>[] = [];
let lastListing = 0;
let members = new Map<string, MemberIndex>();
let isNoticeDue = false;

const list: List = (root, skipped, onChunk) => {
  const id = ++lastListing;
  const { promise, resolve } = Promise.withResolvers<boolean>();
  listings.set(id, { onChunk, resolve });
  void Promise.resolve(lanes[id % LISTINGS_AT_ONCE]).then(() => send({ type: 'list', id, root, skipped }));
  lanes[id % LISTINGS_AT_ONCE] = promise;
  return promise;
};

function noticeChange(): void {
  if (isNoticeDue) return;
  isNoticeDue = true;
  setTimeout(() => {
    isNoticeDue = false;
    send({ type: 'changed' });
  }, CHANGE_NOTICE_MS);
}

/** Members that a commit left as they were keep their index. */
function adopt(roots: readonly SearchRoot[]): MemberIndex[] {
  const before = members;
  members = new Map();
  for (const root of roots) {
    const key = JSON.stringify(root);
    members.set(key, before.get(key) ?? new MemberIndex(root, list, noticeChange));
  }
  for (const [key, member] of before) if (!members.has(key)) member.close();
  return [...members.values()];
}

const search: Index['search'] = async (roots, query, freshness) => {
  const searched = adopt(roots);
  if (freshness !== 'partial') {
    // Two turns of the loop hold a whole poll, which delivers what the system has already reported to the watches.
    await setImmediate();
    await setImmediate();
  }
  const caughtUp = Promise.all(searched.map((member) => member.catchUp(freshness)));
  if (freshness === 'warm') await caughtUp;
  if (freshness === 'current') {
    const patience = Promise.withResolvers<void>();
    const timer = setTimeout(patience.resolve, PATIENCE_MS);
    await Promise.race([caughtUp, patience.promise]);
    clearTimeout(timer);
  }
  return rank(searched, query);
};

// Electron would show a member's .asar file as a folder.
process.noAsar = true;
serve({ search }, port);
port.on('message', (message: ToWorker) => {
  if (message.type === 'paths') {
    listings.get(message.id)?.onChunk(message.chunk);
  } else if (message.type === 'listed') {
    listings.get(message.id)?.resolve(message.isComplete);
    listings.delete(message.id);
  }
});
