import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { loadSources } from '../../src/spec/load.ts';

export function load(text, path = 'app.yaml') {
  return loadSources([{ path, text }]);
}

export function modelOf(text, path) {
  const { model, diagnostics } = load(text, path);
  expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  return model;
}

export const named = (items, name) => items.find((item) => item.name === name);

export function underlined({ excerpt, column, length }) {
  return excerpt.slice(column - 1, column - 1 + length);
}

/** Expects these diagnostics and no others, each underlining the next «marked» part. */
export function expectMarked(marked, codes, path) {
  const unmark = (text) => text.replace(/[«»]/g, '');
  const expected = [...marked.matchAll(/«([^»]*)»/g)].map((match, index) => {
    const lines = unmark(marked.slice(0, match.index)).split('\n');
    const code = codes[index] ?? codes[0];
    return { code, line: lines.length, column: lines.at(-1).length + 1, text: match[1] };
  });
  expect(expected.length).toBeGreaterThanOrEqual(codes.length);
  const { model, diagnostics } = load(unmark(marked), path);
  const found = diagnostics.map((diagnostic) => {
    const { code, line, column } = diagnostic;
    return { code, line, column, text: underlined(diagnostic) };
  });
  expect(found, JSON.stringify(diagnostics, null, 1)).toEqual(expected);
  expect(model === undefined).toBe(diagnostics.some(({ severity }) => severity === 'error'));
  return diagnostics;
}

/** Each row is codes, a marked text that `wrap` completes, and optionally a part of the help. */
export function testFaults(wrap, rows, path) {
  for (const [codes, marked, help] of rows) {
    test(`${codes}: ${marked.replace(/\s+/g, ' ').slice(0, 120)}`, () => {
      const [first] = expectMarked(wrap(marked), codes.split(' '), path);
      if (help) expect(first.help).toContain(help);
    });
  }
}

const indent = (text, width) => (text ?? '').replace(/^(?=.)/gm, ' '.repeat(width));

/** A small valid specification, with room for more in each part. */
export function tasks(more = {}) {
  return `entities:
  Project:
    fields:
      name: { type: text, required: true }
      lead: { type: ref, to: User }
      tasks: { type: related, from: Task.project }
  Task:
${indent(more.task, 4)}
    fields:
      title: text
      notes: longtext
      hours: decimal
      due: date
      urgent: boolean
      priority: { type: choice, options: [low, high] }
      owner: { type: ref, to: User }
      project: { type: ref, to: Project }
      steps: { type: lines, fields: { what: { type: text, required: true }, cost: integer } }
      cost: { type: integer, compute: "record.steps.map(s, s.cost).sum()" }
${indent(more.field, 6)}
${indent(more.entity, 2)}
lifecycles:
  Task:
    initial: open
    states:
      open: {}
      done: { final: true }
${indent(more.state, 6)}
    transitions:
      finish: { from: open, to: done, input: { why: { type: text, required: true } } }
${indent(more.transition, 6)}
${indent(more.lifecycle, 2)}
rules:
  Task:
${indent(more.rule, 4)}
${indent(more.rules, 2)}
roles:
  member:
    grants:
      - { entity: User, can: [comment] }
${indent(more.grant && `- ${more.grant}`, 6)}
${indent(more.role, 2)}
calls:
${indent(more.call, 2)}
screens:
${indent(more.screen, 2)}
errors:
  NO: { message: No. }
${indent(more.error, 2)}
constants:
  LIMIT: 8
${indent(more.constant, 2)}
`;
}

export const inPart = (part) => (text) => tasks({ [part]: text });

/** A folder with these files, removed when the test ends. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'ninefold-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}
