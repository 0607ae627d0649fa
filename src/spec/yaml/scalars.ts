import { suggestion } from '../../core/suggest.ts';
import { quote, type Span } from '../reporter.ts';
import { booleanOf, isNull, type Scalar, type YamlNode } from './node.ts';
import { type JsonSchema, refine, type Shape, wrongShape } from './shape.ts';
import { reportUnquoted } from './unquoted.ts';

/** Any scalar that is not empty, with its position. */
export function scalar(expected: string, schema: JsonSchema = { type: 'string' }): Shape<Scalar> {
  return {
    schema,
    read(node, reporter, owner) {
      if (node.kind !== 'scalar') {
        const help = 'If this is meant as text, put it in quotes.';
        return wrongShape(node, reporter, owner, expected, help);
      }
      const lost = lostToComment(node);
      if (lost) return reportUnquoted(reporter, lost, 'reads ` #` as the start of a comment');
      if (!isNull(node) && node.value.trim() !== '') return node;
      return wrongShape({ ...node, value: '', style: 'plain' }, reporter, owner, expected);
    },
  };
}

/** `color: #336699` and `title: Order #{{ record.n }}` were not meant as comments. */
function lostToComment({ value, style, span }: Scalar): Span | undefined {
  if (style !== 'plain') return undefined;
  const following = span.file.text.slice(span.end, span.end + 200);
  const comment = (value === '' ? /^#\S.*/ : /^ +#\{\{.*/).exec(following)?.[0];
  return comment ? { ...span, end: span.end + comment.length } : undefined;
}

export const text: Shape<string> = refine(
  scalar('text', { type: ['string', 'number'] }),
  ({ value }) => value,
);

export const boolean: Shape<boolean> = {
  schema: { type: 'boolean' },
  read: (node, reporter, owner) =>
    booleanOf(node) ?? wrongShape(node, reporter, owner, '`true` or `false`'),
};

/** A scalar that `parse` turns into a value. It is an error if `parse` gives nothing. */
export function parsed<Value>(
  expected: string,
  parse: (text: string) => Value | undefined,
  schema?: JsonSchema,
): Shape<Value> {
  return refine(scalar(expected, schema), ({ value }, span, reporter, owner) => {
    const message = `${quote(owner.value)} takes ${expected}, not ${quote(value)}.`;
    return parse(value) ?? reporter.error(span, 'invalid-value', message);
  });
}

export function integer(minimum: number, maximum: number): Shape<number> {
  const inRange = (value: number) => value >= minimum && value <= maximum;
  return parsed(
    `a whole number from ${minimum} to ${maximum}`,
    (written) => (/^\d+$/.test(written) && inRange(Number(written)) ? Number(written) : undefined),
    { type: 'integer', minimum, maximum },
  );
}

export function oneOf<const Word extends string>(words: readonly Word[]): Shape<Word> {
  const shape = scalar(`one of ${words.join(', ')}`, { enum: words });
  return refine(shape, ({ value }, span, reporter, owner) => {
    const message = `${quote(owner.value)} cannot be ${quote(value)}.`;
    return (
      words.find((word) => word === value) ??
      reporter.error(span, 'invalid-value', message, suggestion(value, words))
    );
  });
}

/** Left as it is written, for a reader that knows which type to expect. */
export const anything: Shape<YamlNode> = {
  schema: {},
  read: (node) => (node.kind === 'faulty' ? undefined : node),
};
