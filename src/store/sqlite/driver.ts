import { createRequire } from 'node:module';
import type Driver from 'better-sqlite3';
import { DatabaseFault } from '../database.ts';

const require = createRequire(import.meta.url);

export function loadDriver(): typeof Driver {
  // Version 13 ships prebuilt, but crashes a Node that lacks Node-API 10.
  if (Number(process.versions.napi) >= 10) return require('better-sqlite3');
  try {
    return require('better-sqlite3-node20');
  } catch {
    throw new DatabaseFault(
      'SQLite could not be built for this version of Node. Use Node 24, or install a C++ compiler and run `npm install` again.',
    );
  }
}
