import type { JsonValue } from '../../core/api/records.ts';
import type { Expression } from '../../core/expression/tree.ts';
import { itemType } from '../../core/expression/types.ts';
import type { Payload } from '../../core/model/call.ts';
import type { PdfDocument } from '../../core/model/document.ts';
import type { Model } from '../../core/model/model.ts';
import { writeJson } from '../../core/values/json.ts';
import type { Value, Values } from '../../core/values/value.ts';
import { outgoing } from '../calls/http-payload.ts';
import type { Context } from '../context.ts';
import { fillPayload } from '../fill-payload.ts';
import { Presenter } from '../read/presenter.ts';
import type { PdfData } from './fixed.ts';

/** One value in both of its forms. Titles and file names are filled in by `Presenter.finish`. */
class Leaf {
  text = '';
  constructor(readonly plain: unknown) {}
}

function project(filled: unknown, pick: (leaf: Leaf) => unknown): unknown {
  if (filled instanceof Leaf) return pick(filled);
  if (Array.isArray(filled)) return filled.map((item) => project(item, pick));
  return Object.fromEntries(
    Object.entries(filled as object).map(([key, part]) => [key, project(part, pick)]),
  );
}

const fileNames = (files: unknown) =>
  [files ?? []]
    .flat()
    .map((file) => (file as { name: string }).name)
    .join(', ');

/** A payload's values, plain and formatted. Titles are those that `reader.actor` reads. */
export async function bothForms(
  reader: Context,
  payload: Payload,
  resolve: (expression: Expression, variables: Values) => Promise<Value>,
): Promise<Pick<PdfData, 'values' | 'formatted'>> {
  const presenter = new Presenter(reader);
  const withFiles: Leaf[] = [];
  async function write(value: Value, expression: Expression, variables: Values): Promise<Leaf> {
    const { type } = expression.root;
    const currency = expression.currency ? await resolve(expression.currency, variables) : null;
    const leaf = new Leaf(outgoing(reader, presenter, value, type));
    if (itemType(type).kind === 'file') withFiles.push(leaf);
    else
      presenter.text(
        [expression],
        [value],
        (text) => {
          leaf.text = text;
        },
        [currency],
      );
    return leaf;
  }
  const filled = await fillPayload(payload, {}, { resolve, write });
  await presenter.finish();
  for (const leaf of withFiles) leaf.text = fileNames(leaf.plain);
  return {
    values: JSON.parse(writeJson(project(filled, ({ plain }) => plain) as Value)),
    formatted: project(filled, ({ text }) => text) as JsonValue,
  };
}

/** The part of a PDF's data that is the same for every record, apart from `name`. */
export function frameOf({ purpose }: Model, { heading, captions }: PdfDocument, name: string) {
  const { name: application = '', color, locale } = purpose;
  return {
    labels: Object.fromEntries(captions.map(({ path, label }) => [path, label])),
    numbers: captions.filter(({ isNumber }) => isNumber).map(({ path }) => path),
    about: { heading, name, application, color, locale },
  };
}
