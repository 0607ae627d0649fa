import type { Widget } from '../fields/widget.ts';
import { decimal } from './decimal.ts';

export const money: Widget = { ...decimal, isSelfExplaining: true };
