import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../support/available.js';
import { temporaryFolder } from '../support/databases.js';
import { launch } from '../support/process.js';

// The word after a block's language in docs/tutorial.md says what its reader does with it.
// Installing the package is the one manual step; scripts/check-package.sh covers it.

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

const sharedStart = (a, b) => [...a].findIndex((character, index) => character !== b[index]);

/** Puts `line` in the place of the line that a reader would take for its earlier form. */
function replaceLine(text, line) {
  const lines = text.split('\n');
  const [, former] = /was: (\w+)/.exec(line) ?? [];
  const likeness = lines.map((old) =>
    sharedStart(former ? line.replace(/\w+/, former) : line, old),
  );
  lines[likeness.indexOf(Math.max(...likeness))] = line;
  return lines.join('\n');
}

test('every step of the tutorial does what it says', { timeout: 300_000 }, async () => {
  const { path: cwd, remove } = temporaryFolder();
  onTestFinished(remove);
  writeFileSync(join(cwd, 'package.json'), '{}');
  mkdirSync(join(cwd, 'node_modules/.bin'), { recursive: true });
  symlinkSync(join(ROOT, 'bin/ninefold.js'), join(cwd, 'node_modules/.bin/ninefold'));
  const env = { ...process.env, DATABASE_URL: '', NO_COLOR: '1', no_proxy: 'localhost' };
  const page = readFileSync(join(ROOT, 'docs/tutorial.md'), 'utf8');
  const tree = fromMarkdown(page.replaceAll('3000', await freePort()));
  let [output, server] = ['', undefined];

  const steps = {
    manual() {
      expect(server).toBeUndefined();
    },
    write(text, file) {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, `${text}\n`);
    },
    append: (text, file) => appendFileSync(file, `\n${text}\n`),
    replace: (text, file) => writeFileSync(file, replaceLine(readFileSync(file, 'utf8'), text)),
    async run(script) {
      const { stdout, stderr } = await promisify(execFile)('bash', ['-ec', script], { cwd, env });
      output = stdout + stderr;
    },
    output: (text) => expect(output).toContain(text),
    async serve(command) {
      if (server) expect(await server.stop()).toBe(0);
      server = launch(command.split(' ').slice(2), { cwd });
      const url = await server.address();
      expect((await fetch(url)).status).toBe(200);
      const { dev } = await (await fetch(`${url}/api/app`)).json();
      const people = dev?.people.map(({ name }) => name).sort();
      expect(people).toEqual(command.includes(' dev ') ? ['Kim', 'Sam'] : undefined);
    },
  };
  for (const { meta, value } of tree.children.filter(({ type }) => type === 'code')) {
    const [step, file = ''] = (meta ?? 'run').split('=');
    await steps[step](value, join(cwd, file));
  }
  expect(output).toContain('Ladder');
});
