import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

/**
 * Each group takes its modules with all that they import, unless an earlier one has. Left alone, the
 * first table would come in some forty small files, which is slower on a phone.
 */
const GROUPS = [
  { name: 'start', tags: ['$initial'] },
  {
    name: 'values',
    test: /web.(fields.value|form.(edits|written)|api.writes|navigation.last-list|ui.hooks)\.|icons.(plus|trash|chevrons-up-down)/,
  },
  { name: 'floating', test: /web.ui.floating\./ },
  { name: 'tables', test: /web.(app.table-screen|shell.navigation)\./ },
];
const isGroup = (name) => GROUPS.some((group) => group.name === name);

/** Chromium then compiles these scripts on another thread as they arrive. The hint must be the first line. */
const compileEagerly = {
  name: 'compile-eagerly',
  generateBundle: {
    order: 'post',
    handler(_, bundle) {
      for (const chunk of Object.values(bundle))
        if (isGroup(chunk.name)) chunk.code = `//# allFunctionsCalledOnLoad\n${chunk.code}`;
    },
  },
};

/** The server takes these links out of their comment for someone who will need the side bar. */
const preloadForStaff = {
  name: 'preload-for-staff',
  transformIndexHtml(html, { bundle }) {
    const links = Object.values(bundle)
      .filter(({ name }) => name !== 'start' && isGroup(name))
      .map(({ fileName }) => `<link rel="modulepreload" href="/${fileName}" />`);
    return html.replace('</head>', `<!--staff ${links.join('')}--></head>`);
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
  plugins: [react(), compileEagerly, preloadForStaff, gzipAssets],
  build: {
    outDir: '../../dist/web',
    assetsDir: '_/assets',
    emptyOutDir: true,
    license: { fileName: 'licences.md' },
    // The oldest browsers with popovers, light-dark() and relative colours.
    target: ['chrome123', 'firefox128', 'safari18'],
    cssCodeSplit: false,
    modulePreload: { polyfill: false },
    rolldownOptions: { output: { codeSplitting: { groups: GROUPS } } },
  },
});
