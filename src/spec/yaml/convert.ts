import { isAlias, isMap, isScalar, isSeq, type ParsedNode, type YAMLMap } from 'yaml';
import { positionOf, quote, type Reporter, type Span } from '../reporter.ts';
import type { Entry, Scalar, YamlNode } from './node.ts';
import { reportUnquoted, writtenValue } from './unquoted.ts';

/** How many characters the aliases of one document may stand for. */
const MAX_ALIASED = 1_000_000;
const MAX_ALIAS_DEPTH = 8;

interface Origin {
  reporter: Reporter;
  spanOf(start: number, end: number): Span;
  /** The offsets of values that were already reported as lacking quotes, and then blanked out. */
  blanked: ReadonlySet<number>;
}

const STYLES = {
  PLAIN: 'plain',
  QUOTE_SINGLE: 'single',
  QUOTE_DOUBLE: 'double',
  BLOCK_FOLDED: 'block',
  BLOCK_LITERAL: 'block',
} as const;

/** Converts the YAML library's nodes to ours. Gives nothing if aliases expand to too much text. */
export function convert(root: ParsedNode | null, origin: Origin): YamlNode | undefined {
  const { reporter, spanOf, blanked } = origin;
  const anchors = new Map<string, { node: YamlNode; size: number; depth: number }>();
  let aliased = 0;
  let aliasDepth = 0;
  let tooLarge = false;

  function visit(node: ParsedNode | null, offset: number): YamlNode {
    if (!node) return { kind: 'scalar', span: spanOf(offset, offset), value: '', style: 'plain' };
    if (!node.anchor) return read(node);
    const outer = { aliased, aliasDepth };
    aliasDepth = 0;
    const result = read(node);
    const size = node.range[1] - node.range[0] + aliased - outer.aliased;
    anchors.set(node.anchor, { node: result, size, depth: aliasDepth });
    aliasDepth = Math.max(aliasDepth, outer.aliasDepth);
    return result;
  }

  function read(node: ParsedNode): YamlNode {
    const span = spanOf(node.range[0], node.range[1]);
    const { text } = span.file;
    if (blanked.has(node.range[0])) return { kind: 'faulty', span };
    if (isAlias(node)) return follow(node.source, span);
    if (node.tag && node.tag !== 'tag:yaml.org,2002:str') {
      return unquoted({ ...span, start: text.lastIndexOf('!', span.start - 1) });
    }
    if (isScalar(node)) return scalar(String(node.value), STYLES[node.type ?? 'PLAIN'], span, node);
    if (isSeq(node)) {
      const items = node.items.map((item) => visit(item, node.range[0]));
      const cut = node.flow ? items.find(isCutAtComma) : undefined;
      if (!cut) return { kind: 'sequence', span, items };
      const { length } = writtenValue(text.slice(cut.span.start, span.end), true);
      const whole = { ...cut.span, end: cut.span.start + length };
      return unquoted(whole, 'ends a value at a comma inside `[ ]`');
    }
    if (!isMap(node)) return { kind: 'faulty', span };
    if (node.flow && text.startsWith('{{', span.start)) return unquoted(span);
    return { kind: 'mapping', span, entries: withoutRepeats(entriesOf(node), reporter) };
  }

  function scalar(value: string, style: Scalar['style'], span: Span, node: ParsedNode): YamlNode {
    if (/[\0\p{Surrogate}]/u.test(value)) {
      reporter.error(span, 'invalid-value', 'Text cannot hold NUL or half of a surrogate pair.');
      return { kind: 'faulty', span };
    }
    const isTagged = node.tag !== undefined && style === 'plain';
    return {
      kind: 'scalar',
      span,
      value: value.normalize('NFC'),
      style: isTagged ? 'tagged' : style,
    };
  }

  function unquoted(span: Span, cause?: string): YamlNode {
    reportUnquoted(reporter, span, cause);
    return { kind: 'faulty', span };
  }

  function follow(name: string, span: Span): YamlNode {
    const anchor = anchors.get(name);
    if (!anchor) {
      if (!/^[\w-]+$/.test(name)) return unquoted(span);
      const help = `Define \`&${name}\` earlier in this file, or put this in quotes if it is text.`;
      reporter.error(span, 'yaml-syntax', `The alias ${quote(name)} has no anchor.`, help);
      return { kind: 'faulty', span };
    }
    aliased += anchor.size;
    aliasDepth = Math.max(aliasDepth, anchor.depth + 1);
    if (aliased <= MAX_ALIASED && aliasDepth <= MAX_ALIAS_DEPTH) return anchor.node;
    if (!tooLarge) {
      const limits = `${MAX_ALIASED} characters and nest ${MAX_ALIAS_DEPTH} deep`;
      reporter.error(span, 'too-large', `Aliases may stand for at most ${limits}.`);
    }
    tooLarge = true;
    return { kind: 'faulty', span };
  }

  function entriesOf(map: YAMLMap.Parsed): Entry[] {
    const entries: Entry[] = [];
    let readUpTo = 0;
    for (const pair of map.items) {
      const key = visit(pair.key, map.range[0]);
      if (!isAlias(pair.key) && key.span.start < readUpTo) continue;
      const previous = entries.at(-1);
      if (map.flow && !pair.value && previous?.value.kind === 'scalar') {
        const span = splitAtComma(previous.value, key.span);
        if (span) {
          previous.value = unquoted(span, 'ends a value at a comma inside `{ }`');
          readUpTo = span.end;
          continue;
        }
      }
      if (key.kind === 'scalar') {
        entries.push({ key, value: visit(pair.value, pair.key?.range[1] ?? map.range[0]) });
      } else if (key.kind !== 'faulty') {
        reporter.error(key.span, 'wrong-shape', 'A key must be a name, not a list or a map.');
      }
    }
    return entries;
  }

  const result = visit(root, 0);
  return tooLarge ? undefined : result;
}

function isCutAtComma(item: YamlNode): boolean {
  return (
    item.kind === 'scalar' &&
    item.style === 'plain' &&
    /^=[^)]*\([^()]*$/.test(item.value.slice(0, 500))
  );
}

/**
 * Inside `{ }`, YAML cuts `a, b` at the comma and takes `b` for a key. Gives the span of both
 * parts.
 */
function splitAtComma(head: Scalar, tail: Span): Span | undefined {
  if (head.style !== 'plain' || head.value === '') return undefined;
  const { file, start } = head.span;
  const written = writtenValue(file.text.slice(start, tail.end + 1000), true);
  return { file, start, end: Math.max(start + written.length, tail.end) };
}

/** Keeps the first entry of each key, and reports the others. */
export function withoutRepeats(entries: Entry[], reporter: Reporter): Entry[] {
  const seen = new Map<string, Entry>();
  for (const entry of entries) {
    const first = seen.get(entry.key.value);
    if (first) {
      const { file, line } = positionOf(first.key.span);
      const message = `${quote(entry.key.value)} is defined twice.`;
      const help = `The first is at ${file}:${line}. Merge the two, or rename one.`;
      reporter.error(entry.key.span, 'duplicate-name', message, help);
    } else seen.set(entry.key.value, entry);
  }
  return [...seen.values()];
}
