import type { FieldDefinition } from '../definition.ts';
import { wrongType } from '../field-fault.ts';
import { listOf } from '../shared/list.ts';
import { ref } from './ref.ts';

export const related: FieldDefinition = {
  ...listOf('ref', ref),
  keys: ['from'],
  words: { en: 'The {0} that point here', de: 'Einträge aus {0}, die hierher verweisen' },
  read: () => wrongType((m) => m.complaints.singleValue),
  storage: 'inverse',
};
