import type { FieldDefinition } from '../definition.ts';
import { listOf } from '../shared/list.ts';
import { ref } from './ref.ts';

export const refs: FieldDefinition = {
  ...listOf('ref', ref),
  words: { en: 'Any number of {0}', de: 'Beliebig viele Einträge aus {0}' },
  storage: 'links',
};
