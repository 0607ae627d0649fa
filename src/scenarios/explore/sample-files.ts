import { acceptFault } from '../../core/fields/accept.ts';
import type { Field } from '../../core/model/entity.ts';
import type { Given } from '../scenario.ts';

const TEXT = Buffer.from('Example');

/** Just enough of each kind of file for its type to be recognised. */
const SAMPLES: [type: string, extensions: string[], bytes: Buffer][] = [
  ['text/plain', ['txt'], TEXT],
  ['application/pdf', ['pdf'], Buffer.from('%PDF-1.4')],
  [
    'image/png',
    ['png'],
    Buffer.from(
      'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==',
      'base64',
    ),
  ],
  ['image/jpeg', ['jpg', 'jpeg'], Buffer.from('ffd8ffe000104a46494600ffd9', 'hex')],
  ['text/csv', ['csv'], TEXT],
  ['text/markdown', ['md'], TEXT],
  ['application/json', ['json'], Buffer.from('{}')],
];

export function sampleFile(field: Field): Given | undefined {
  const sample = SAMPLES.find(([type, extensions]) => !acceptFault(field, { type, extensions }));
  return sample && { kind: 'file', name: `example.${sample[1][0]}`, bytes: sample[2] };
}
