import type { FieldDefinition } from '../definition.ts';
import { listOf } from '../shared/list.ts';
import { file } from './file.ts';

export const files: FieldDefinition = {
  ...listOf('file', file),
  words: { en: 'Files', de: 'Dateien' },
  holdsFiles: true,
};
