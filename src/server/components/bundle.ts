import { realpathSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import type { BuildFailure, BuildOptions, Message, Plugin } from 'esbuild';
import { NINEFOLD_REACT, SHARED_MODULES, SHARED_PACKAGES } from '../../core/api/shared-modules.ts';
import type { Diagnostic } from '../../core/diagnostic.ts';
import type { Model } from '../../core/model/model.ts';
import { type OwnModule, ownModulesOf } from '../../core/model/own-modules.ts';
import { formatDiagnostic } from '../../spec/format-diagnostic.ts';
import { StartFault } from '../settings.ts';
import { BUNDLE_PATH, Bundles } from './bundles.ts';

export interface Bundled {
  /** Absent if there is nothing to bundle, or if a diagnostic is an error. */
  bundles?: Bundles;
  diagnostics: Diagnostic[];
  /** The absolute paths whose change would matter. */
  files: string[];
}

const ASSETS = ['png', 'jpg', 'jpeg', 'gif', 'svg', 'webp', 'avif', 'woff', 'woff2', 'ttf', 'otf'];

/** React and `ninefold/react` are not bundled: the page hands over its own before it loads a bundle. */
const sharedWithPage: Plugin = {
  name: 'shared',
  setup(build) {
    build.onResolve({ filter: /^(react|ninefold)/ }, ({ path }) => {
      if ((SHARED_PACKAGES as readonly string[]).includes(path))
        return { path, namespace: 'shared' };
      const text = '`ninefold` runs on the server. Import `ninefold/react`, or write `import type`';
      return path === 'ninefold' ? { errors: [{ text }] } : undefined;
    });
    build.onLoad({ filter: /./, namespace: 'shared' }, ({ path }) => {
      const shared = `globalThis.${SHARED_MODULES}[${JSON.stringify(path)}]`;
      // With its names spelt out, importing one that it lacks is an error here and not in the browser.
      const named = `export const { ${NINEFOLD_REACT.join(', ')} } = ${shared};`;
      return { contents: path === 'ninefold/react' ? named : `module.exports = ${shared};` };
    });
  },
};

function optionsFor(folder: string, paths: string[], isForDev: boolean) {
  return {
    absWorkingDir: folder,
    entryPoints: paths.map((path) => `./${path}`),
    outdir: 'bundles',
    publicPath: BUNDLE_PATH,
    entryNames: '[name]-[hash]',
    bundle: true,
    splitting: true,
    write: false,
    metafile: true,
    format: 'esm',
    jsx: 'automatic',
    target: ['chrome123', 'firefox128', 'safari18'],
    minify: !isForDev,
    sourcemap: isForDev && 'inline',
    define: { 'process.env.NODE_ENV': '"production"' },
    loader: Object.fromEntries(ASSETS.map((ending) => [`.${ending}`, 'file' as const])),
    logLevel: 'silent',
    plugins: [sharedWithPage],
  } satisfies BuildOptions;
}

function diagnosticOf(
  { text, location }: Pick<Message, 'text' | 'location'>,
  file: string,
): Diagnostic {
  // esbuild counts bytes.
  const before = Buffer.from(location?.lineText ?? '')
    .subarray(0, location?.column)
    .toString();
  return {
    severity: 'error',
    code: 'faulty-component',
    message: `${text.replace(/\.$/, '')}.`,
    file: location?.file ?? file,
    line: location?.line ?? 1,
    column: before.length + 1,
    excerpt: location?.lineText.slice(0, 4000) ?? '',
    length: Math.max(location?.length ?? 1, 1),
  };
}

async function bundle(folder: string, modules: OwnModule[], isForDev: boolean): Promise<Bundled> {
  const { build } = await import('esbuild');
  const paths = [...new Set(modules.map(({ path }) => path))];
  const absolute = (names: string[]) =>
    names
      .filter((name) => !/^shared:|node_modules/.test(name))
      .map((name) => resolve(folder, name));
  const built = await build(optionsFor(folder, paths, isForDev)).catch((error: BuildFailure) =>
    error.errors ? error : Promise.reject(error),
  );
  if (!('metafile' in built)) {
    const diagnostics = built.errors.map((error) => diagnosticOf(error, paths[0] ?? ''));
    return { diagnostics, files: absolute([...paths, ...diagnostics.map(({ file }) => file)]) };
  }

  const files = absolute(Object.keys(built.metafile.inputs));
  const entries = paths.map((path) => {
    const real = realpathSync(join(folder, path));
    const [name = '', output] =
      Object.entries(built.metafile.outputs).find(
        ([, { entryPoint }]) => entryPoint && resolve(folder, entryPoint) === real,
      ) ?? [];
    return { path, name, output };
  });
  const text =
    'This file has no default export. Write `export default function` before its component';
  const diagnostics = entries
    .filter(({ output }) => !output?.exports.includes('default'))
    .map(({ path }) => diagnosticOf({ text, location: null }, path));
  if (diagnostics.length > 0) return { diagnostics, files };

  const addressOf = (name: string) => BUNDLE_PATH + encodeURIComponent(basename(name));
  const addresses = entries.map(({ path, name, output }) => [
    path,
    { script: addressOf(name), style: output?.cssBundle && addressOf(output.cssBundle) },
  ]);
  const contents = new Map(
    built.outputFiles.map(({ path, contents }) => [basename(path), contents]),
  );
  return { bundles: new Bundles(contents, Object.fromEntries(addresses)), diagnostics, files };
}

/** Bundles the author's components and widgets in memory. Without any, esbuild is not even loaded. */
export async function bundleComponents(
  { model, folder }: { model?: Model; folder: string },
  { isForDev = false } = {},
): Promise<Bundled> {
  const modules = model ? ownModulesOf(model) : [];
  return modules.length > 0
    ? bundle(realpathSync(folder), modules, isForDev)
    : { diagnostics: [], files: [] };
}

/** For `serve`, which does not start with a component that cannot load. */
export async function requireBundles(place: { model: Model; folder: string }) {
  const { bundles, diagnostics } = await bundleComponents(place);
  if (diagnostics.length === 0) return bundles;
  const faults = diagnostics.map((diagnostic) => formatDiagnostic(diagnostic));
  throw new StartFault(['A component or a widget cannot be loaded.', ...faults].join('\n\n'));
}
