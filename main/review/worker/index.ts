// Runs Git inside a sandbox, and holds no policy.
import { serveLines } from '../../threads/remote.ts';
import { confined } from './confined/index.ts';

// Electron would show a member's .asar file as a folder.
process.noAsar = true;
serveLines(confined, () => confined.stopCommit().then(() => process.exit()));
