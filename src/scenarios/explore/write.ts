import { Decimal } from '../../core/values/decimal.ts';
import { formatDuration } from '../../core/values/duration.ts';
import type { Value } from '../../core/values/value.ts';
import type { Entry, Given, Move, Request } from '../scenario.ts';
import { entriesOf, isRequest, type Trace } from './trace.ts';

// The explorer's moves as a scenario file. Exact decimals are written bare, which the YAML library
// would only do by way of floating point.

type Pair = [key: string, text: string | undefined];

const WIDTH = 100;
const PLAIN = /^([A-Za-z]([\w .@-]*\w)?|\d{4}-\d\d-\d\d)$/;

function literalText(value: Value): string {
  if (value instanceof Decimal) return value.toString();
  const isPlain =
    typeof value === 'string' && PLAIN.test(value) && !/^(true|false|null)$/i.test(value);
  return isPlain ? value : JSON.stringify(value);
}

function lines(pairs: Pair[]): string[] {
  return pairs.flatMap(([key, text]) => (text === undefined ? [] : `${literalText(key)}: ${text}`));
}

const flow = (pairs: Pair[]) => (pairs.length > 0 ? `{ ${lines(pairs).join(', ')} }` : '{}');

function entriesText(entries: Entry[]): string {
  return flow(entries.map(({ name, value }) => [name, givenText(value)]));
}

function givenText(given: Given): string {
  switch (given.kind) {
    case 'literal':
      return literalText(given.value);
    case 'name':
      return `$${given.name}`;
    case 'expression':
      return literalText(`=${given.expression.source}`);
    case 'list':
      return `[${given.items.map(givenText).join(', ')}]`;
    case 'map':
      return entriesText(given.entries);
    case 'file': {
      const key = /^[ -~]*$/.test(given.bytes.toString('latin1')) ? 'text' : 'base64';
      const content = given.bytes.toString(key === 'text' ? 'utf8' : key);
      return flow([
        ['name', literalText(given.name)],
        [key, literalText(content)],
      ]);
    }
  }
}

function subjectOf(move: Move): string {
  if (move.kind === 'wait') return formatDuration(move.milliseconds);
  if (move.kind === 'do') return move.transition;
  if (move.kind === 'broken') return move.promise;
  if (move.kind === 'setConstant') return move.constant;
  if (move.kind === 'receive') return move.route;
  if ('call' in move) return move.call;
  return 'record' in move ? `$${move.record}` : move.entity;
}

const actorText = ({ as, link }: Request) => (link ? `{ link: ${link}, of: $${as} }` : as);

function moveText(move: Move): string {
  const entries = entriesOf(move);
  const pairs: Pair[] = [
    ['as', isRequest(move) ? actorText(move) : undefined],
    [move.kind, subjectOf(move)],
    ['on', move.kind === 'do' || move.kind === 'broken' ? `$${move.record}` : undefined],
    ['form', move.kind === 'create' && move.form ? literalText(move.form) : undefined],
    ['name', 'name' in move ? move.name : undefined],
    [
      move.kind === 'do' ? 'input' : 'values',
      entries.length > 0 ? entriesText(entries) : undefined,
    ],
    ['value', move.kind === 'setConstant' ? givenText(move.value) : undefined],
    ['status', move.kind === 'reply' ? `${move.status}` : undefined],
    ['body', 'body' in move && move.body ? givenText(move.body) : undefined],
    [
      'reply',
      move.kind === 'do' && move.reply?.body
        ? flow([['body', givenText(move.reply.body)]])
        : undefined,
    ],
  ];
  const short = `    - ${flow(pairs)}`;
  return short.length <= WIDTH ? short : `    - ${lines(pairs).join('\n      ')}`;
}

export function traceText({ people, moves }: Trace, title = 'it'): string {
  const peopleLines = people.map(({ name, values }) => `  ${name}: ${entriesText(values)}`);
  return [
    ...(peopleLines.length > 0 ? ['people:', ...peopleLines, ''] : []),
    'scenarios:',
    `  ${literalText(title)}:`,
    ...moves.map(moveText),
    '',
  ].join('\n');
}
