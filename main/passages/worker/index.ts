import { parentPort, workerData } from 'node:worker_threads';
import { answer, type Question } from '../../changes/remote.ts';
import { Finder } from './finder.ts';

const finder = new Finder(workerData);
parentPort?.on('message', async (question: Question) => parentPort?.postMessage(await answer(finder, question)));
