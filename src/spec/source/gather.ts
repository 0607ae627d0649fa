import { posix } from 'node:path';
import type { Point, SourceFile } from '../../core/model/model.ts';
import { POINTS } from '../../core/model/names.ts';
import { fileKeys, isUnspecified, type PointKey, readsNotShown } from '../keys/specification.ts';
import { quote, type Reporter, type Span, startOf } from '../reporter.ts';
import { withoutRepeats } from '../yaml/convert.ts';
import type { Entry, Mapping, Scalar, YamlNode } from '../yaml/node.ts';
import { parseYaml } from '../yaml/parse.ts';
import { anything } from '../yaml/scalars.ts';
import { type Key, optional, record, wrongShape } from '../yaml/shape.ts';
import { readMarkdown, type Section } from './markdown.ts';

const MAX_FILES = 200;

/** Gives the file at a path from the folder, or reports at `reportAt` why it cannot. */
export type OpenFile = (path: string, reportAt: Span) => SourceFile | undefined;

export interface Gathered {
  /** The specified points of all files, each merged into one map. */
  root: Mapping;
  points: Point[];
  sources: SourceFile[];
  /**
   * False if a file or a point could not be read. Names that it defines would then seem unknown.
   */
  complete: boolean;
}

const unread = Object.fromEntries(POINTS.map(({ key }) => [key, optional(anything, '')]));
const topLevel = record({ ...fileKeys, ...(unread as Record<PointKey, Key<YamlNode>>) });

export function gather(main: SourceFile, open: OpenFile, reporter: Reporter): Gathered {
  const parts = new Map<PointKey, Entry[]>();
  const written = new Set<PointKey>();
  const prose = new Map<PointKey, string>();
  const sources = [main];
  let complete = true;

  function lose(): void {
    complete = false;
  }

  function addPart(key: PointKey, node: YamlNode, span: Span): void {
    if (isUnspecified(node)) return;
    written.add(key);
    if (node.kind === 'mapping') {
      const merged = parts.get(key) ?? [];
      for (const entry of node.entries) merged.push(entry);
      parts.set(key, merged);
      return;
    }
    wrongShape(node, reporter, keyNode(key, span), 'a map, or the words `not shown`');
    if (key !== 'purpose' && key !== 'screens' && key !== 'calls') lose();
  }

  function addDocument(node: YamlNode | undefined, file: SourceFile, chain: string[]): void {
    if (node && isUnspecified(node)) return;
    const draft = node && topLevel.read(node, reporter, keyNode(file.path, startOf(file)));
    if (!draft || draft.hasStrayKey || (draft.keys.include && !draft.include)) lose();
    if (!draft) return;
    // If the format version is not ours, the other keys may mean something else, so they are not
    // read.
    if (draft.keys.ninefold && !draft.ninefold) {
      lose();
      return;
    }
    for (const { key } of POINTS) {
      const [span, part] = [draft.keys[key], draft[key]];
      if (span) addPart(key, part ?? { kind: 'faulty', span }, span);
    }
    for (const target of draft.include ?? []) include(target, file, chain);
  }

  function include({ value, span }: Scalar, from: SourceFile, chain: string[]): void {
    const target = value.replaceAll('\\', '/');
    const path = posix.join(posix.dirname(from.path), target);
    const fault = includeFault(target, path, chain);
    if (!fault && sources.some((source) => source.path === path)) return;
    if (fault) reporter.error(span, 'invalid-include', fault);
    else if (sources.length >= MAX_FILES) {
      reporter.error(span, 'too-large', `A specification has at most ${MAX_FILES} files.`);
    } else {
      const file = open(path, span);
      if (file) {
        sources.push(file);
        addDocument(parseYaml(file, reporter), file, [...chain, path]);
        return;
      }
    }
    if (!chain.includes(path)) lose();
  }

  function addSection({ point: { key, number }, heading, blocks, prose: text }: Section): void {
    const words = readsNotShown(text) ? '' : text;
    if (words) prose.set(key, [prose.get(key), words].filter(Boolean).join('\n\n'));
    for (const range of blocks) {
      const node = parseYaml(main, reporter, range);
      if (node) addPart(key, unwrapped(node, key, number, reporter), heading);
      else {
        written.add(key);
        lose();
      }
    }
  }

  if (/\.(md|markdown)$/i.test(main.path)) {
    const errorsBefore = reporter.errorCount;
    const { sections, frontMatter } = readMarkdown(main, reporter);
    if (reporter.errorCount > errorsBefore) lose();
    for (const section of sections) addSection(section);
    if (frontMatter) {
      addDocument(ownKeys(parseYaml(main, reporter, frontMatter)), main, [main.path]);
    }
    for (const { point, heading, prose: text } of sections) {
      if (!complete || !text || readsNotShown(text) || written.has(point.key)) continue;
      const message = `Point ${point.number} is described in words, but not enforced.`;
      const help = 'Add a fenced `yaml` block under this heading.';
      reporter.warning(heading, 'described-only', message, help);
    }
  } else addDocument(parseYaml(main, reporter), main, [main.path]);

  const span = startOf(main);
  const entries = [...parts].map(([key, merged]): Entry => {
    const value: Mapping = { kind: 'mapping', span, entries: withoutRepeats(merged, reporter) };
    return { key: keyNode(key, span), value };
  });
  const points = POINTS.map(({ number, key }) => ({
    number,
    specified: written.has(key) || prose.has(key),
    ...(prose.has(key) && { prose: prose.get(key) }),
  }));
  return { root: { kind: 'mapping', span, entries }, points, sources, complete };
}

export function keyNode(value: string, span: Span): Scalar {
  return { kind: 'scalar', span, value, style: 'plain' };
}

function includeFault(target: string, path: string, chain: string[]): string | undefined {
  if (/^(\/|[a-z]+:)/i.test(target) || path.split('/')[0] === '..') {
    return `${quote(target)} is outside the application's folder. Give a relative path inside it.`;
  }
  if (chain.includes(path))
    return `${quote(path)} includes itself: ${[...chain, path].join(' → ')}.`;
  if (!/\.ya?ml$/i.test(path)) return `${quote(target)} is not a .yaml or .yml file.`;
  return undefined;
}

/** Front matter also serves other tools, whose keys are not ours to judge. */
function ownKeys(node: YamlNode | undefined): YamlNode | undefined {
  if (node?.kind !== 'mapping') return node;
  const isOwn = ({ key }: Entry) => [fileKeys, unread].some((of) => Object.hasOwn(of, key.value));
  return { ...node, entries: node.entries.filter(isOwn) };
}

function unwrapped(node: YamlNode, key: string, number: number, reporter: Reporter): YamlNode {
  const [only, ...others] = node.kind === 'mapping' ? node.entries : [];
  if (only?.key.value !== key || others.length > 0) return node;
  const message = `A block under point ${number} is already the content of \`${key}\`.`;
  reporter.error(only.key.span, 'unknown-key', message, 'Remove this line.');
  return only.value;
}
