import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

// A package can name itself, so this holds in the source and in the bundle alike.
const MANIFEST = createRequire(import.meta.url).resolve('ninefold/package.json');

/** A path inside the installed package. */
export function packagePath(path: string): string {
  return join(dirname(MANIFEST), path);
}

export function packageVersion(): string {
  return JSON.parse(readFileSync(MANIFEST, 'utf8')).version;
}
