import type { Expression, Type } from '../../core/expression/tree.ts';
import { isMoney, itemType } from '../../core/expression/types.ts';
import type { PdfDocument } from '../../core/model/document.ts';
import type { Model } from '../../core/model/model.ts';
import { fillPayload } from '../fill-payload.ts';
import type { PdfData } from './fixed.ts';
import { frameOf } from './values.ts';

const TEXT = 'Sample';

/** A value of each kind, as the API writes it. Text stands in for any other. */
const SAMPLES: Partial<Record<Type['kind'], unknown>> = {
  boolean: true,
  date: '2027-01-31',
  datetime: '2027-01-31T09:00:00.000Z',
  time: '09:00',
  duration: '1h',
  null: null,
  record: { id: '1', title: TEXT },
  file: { id: '1', name: TEXT, size: 1, type: 'image/png' },
};

function plainSample(type: Type): unknown {
  if (type.kind === 'list') return [plainSample(itemType(type))];
  if (type.kind === 'number') return type.scale === 0 && !isMoney(type) ? 1 : '1.00';
  if (type.kind === 'text') return type.options?.[0]?.value ?? TEXT;
  return type.kind in SAMPLES ? SAMPLES[type.kind] : TEXT;
}

/** Data of the right shape, with one item in each list, on which a template can be tried. */
export async function sampleData(model: Model, document: PdfDocument): Promise<PdfData> {
  const filled = (write: (leaf: Expression) => unknown) =>
    fillPayload(
      document.values,
      {},
      { resolve: async () => [TEXT], write: (_, leaf) => write(leaf) },
    );
  return {
    ...frameOf(model, document, TEXT),
    values: (await filled(({ root }) => plainSample(root.type))) as PdfData['values'],
    formatted: (await filled(() => TEXT)) as PdfData['formatted'],
    qr: document.qr.map(({ name, label }) => ({ name, label, text: TEXT })),
  };
}
