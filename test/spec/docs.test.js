import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { analyse } from '../../src/analysis/analyse.ts';
import { loadSources } from '../../src/spec/load.ts';

test('every diagnostic code is documented', () => {
  const source = ['src/spec', 'src/core/expression']
    .flatMap((root) => readdirSync(root, { recursive: true }).map((path) => `${root}/${path}`))
    .filter((path) => path.endsWith('.ts'))
    .map((path) => readFileSync(path, 'utf8'))
    .join('\n');
  const codes = new Set(source.match(/(?<=')[a-z]+(-[a-z0-9]+)+(?=')/g));
  const page = readFileSync('docs/diagnostics.md', 'utf8');
  expect(codes.size).toBeGreaterThan(40);
  expect([...codes].filter((code) => !page.includes(`\`${code}\``))).toEqual([]);
});

test("the language page's examples make one application without a fault", async () => {
  const blocks = readFileSync('docs/language.md', 'utf8').matchAll(
    /^```yaml example\n(.*?)^```/gms,
  );
  const text = [...blocks].map(([, block]) => block).join('');
  const { model, diagnostics } = loadSources([{ path: 'app.yaml', text }]);
  expect(diagnostics).toEqual([]);
  expect(model.points.every(({ specified }) => specified)).toBe(true);
  expect(await analyse(model)).toEqual([]);
});

test('every link between pages leads to a file and a heading', () => {
  const anchorsOf = (file) =>
    [...readFileSync(file, 'utf8').matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const pages = ['README.md', ...readdirSync('docs').map((name) => `docs/${name}`)];
  const broken = pages
    .filter((page) => page.endsWith('.md'))
    .flatMap((page) =>
      [...readFileSync(page, 'utf8').matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g)]
        .filter(([, path, anchor]) => {
          const file = path ? join(dirname(page), path) : page;
          return !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor));
        })
        .map(([link]) => `${page} ${link}`),
    );
  expect(broken).toEqual([]);
});
