import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Plugin } from 'esbuild';
import { packagePath } from '../package.ts';
import type { Site } from './site.ts';

// The author's own modules. JavaScript is imported as it is. TypeScript is bundled in memory with the
// files that it imports, and its packages are left for Node to load.

type Module = Record<string, unknown>;
type Place = Pick<Site, 'folder' | 'dev'>;

const AGAIN = Symbol('resolved once already');

/** A bundle in memory has no folder from which Node could find a package, so each gets its full address. */
const packagesByAddress: Plugin = {
  name: 'packages',
  setup(build) {
    build.onResolve({ filter: /^[^./]/ }, async ({ path, pluginData, kind, resolveDir }) => {
      if (pluginData === AGAIN || kind === 'entry-point') return undefined;
      // `Refusal` must be the very class that the server knows.
      if (path === 'ninefold')
        return { path: pathToFileURL(packagePath('dist/bundle/index.js')).href, external: true };
      const found = await build.resolve(path, { kind, resolveDir, pluginData: AGAIN });
      const isPackage = /[\\/]node_modules[\\/]/.test(found.path);
      return isPackage ? { path: pathToFileURL(found.path).href, external: true } : found;
    });
  },
};

async function bundled(path: string): Promise<Module> {
  const { build } = await import('esbuild');
  const { outputFiles } = await build({
    entryPoints: [path],
    bundle: true,
    write: false,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    logLevel: 'silent',
    define: { 'import.meta.url': JSON.stringify(pathToFileURL(path).href) },
    // Without a name, each line of a stack trace would hold the whole bundle.
    footer: { js: `//# sourceURL=${pathToFileURL(path).href}` },
    plugins: [packagesByAddress],
  });
  return import(
    `data:text/javascript;base64,${Buffer.from(outputFiles[0]?.contents ?? []).toString('base64')}`
  );
}

const loaded = new Map<string, Promise<Module>>();

async function load({ folder, dev }: Place, module: string): Promise<Module> {
  const path = join(folder, module);
  // Under `dev`, a new address makes Node read a module again after a save.
  if (/js$/.test(module))
    return import(pathToFileURL(path).href + (dev ? `?${(await stat(path)).mtimeMs}` : ''));
  if (dev || !loaded.has(path)) loaded.set(path, bundled(path));
  return (loaded.get(path) as Promise<Module>).catch((error) => {
    loaded.delete(path);
    throw error;
  });
}

export async function loadFunction<Found>(
  place: Place,
  module: string,
  name: string,
): Promise<Found> {
  const found = (await load(place, module))[name];
  if (typeof found !== 'function') throw new Error(`${module} exports no function ${name}`);
  return found as Found;
}
