import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { serve } from '../../threads/remote.ts';
import { Finder } from './finder.ts';

serve(new Finder(workerData), parentPort as MessagePort);
