// The entry point of the worker that runs Git inside a sandbox. The sandbox, not this code, limits what Git can do.
import { serveLines } from '../../threads/remote.ts';
import { gitCommit, stopGitCommit } from './git-commit.ts';
import { diff, status } from './status.ts';

const operations = { status, diff, gitCommit, stopGitCommit };
export type ReviewOperations = typeof operations;

// Electron would show a member's .asar file as a folder.
process.noAsar = true;
serveLines(operations, () => operations.stopGitCommit().then(() => process.exit()));
