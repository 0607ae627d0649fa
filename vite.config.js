import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

/** Chromium then compiles the first script on another thread as it arrives. The hint must be its first line. */
const compileEagerly = {
  name: 'compile-eagerly',
  generateBundle: {
    order: 'post',
    handler(_, bundle) {
      const entry = Object.values(bundle).find(({ isEntry }) => isEntry);
      entry.code = `//# allFunctionsCalledOnLoad\n${entry.code}`;
    },
  },
};

/** The server sends these copies to browsers that take gzip. */
const gzipAssets = {
  name: 'gzip-assets',
  writeBundle({ dir }, bundle) {
    for (const name of Object.keys(bundle).filter((path) => path.startsWith('_/assets/')))
      writeFileSync(join(dir, `${name}.gz`), gzipSync(readFileSync(join(dir, name)), { level: 9 }));
  },
};

export default defineConfig({
  root: fileURLToPath(new URL('src/web', import.meta.url)),
  plugins: [react(), compileEagerly, gzipAssets],
  build: {
    outDir: '../../dist/web',
    assetsDir: '_/assets',
    emptyOutDir: true,
    license: { fileName: 'licences.md' },
    // The oldest browsers with popovers, light-dark() and relative colours.
    target: ['chrome123', 'firefox128', 'safari18'],
    cssCodeSplit: false,
    modulePreload: { polyfill: false },
  },
});
