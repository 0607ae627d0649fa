import type { FieldDefinition } from '../definition.ts';
import { listOf } from '../shared/list.ts';
import { choice } from './choice.ts';

export const choices: FieldDefinition = {
  ...listOf('choice', choice),
  words: { en: 'Any of: {0}', de: 'Beliebige von: {0}' },
  search: 'words',
  cell: 'options',
};
