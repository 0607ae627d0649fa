import type { FieldDefinition } from '../definition.ts';
import { choice } from './choice.ts';

/** An ISO 4217 code. It is a choice among them: among all in use, unless `options` says otherwise. */
export const currency: FieldDefinition = {
  ...choice,
  isCurrency: true,
  words: { en: 'A currency: {0}', de: 'Eine Währung: {0}' },
  apiNote: 'An ISO 4217 code.',
};
