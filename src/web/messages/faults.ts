import type { FieldView } from '../../core/api/application.ts';
import type { Fault } from '../../core/errors.ts';
import { traitsOf } from '../../core/fields/traits.ts';
import { ApiError } from '../api/client.ts';
import { formatScalar } from '../format/values.ts';
import { t } from './catalogue.ts';

function limitText({ kind, value }: NonNullable<Fault['limit']>, field?: FieldView): string {
  if (kind === 'places') return t.limits.places(value);
  if (!field) return t.limits.value[kind](value);
  const { bounds } = traitsOf(field);
  const isCounted = bounds === 'length' || bounds === 'count';
  return t.limits[bounds][kind](isCounted ? value : formatScalar(field, value));
}

/** Bounds are worded here, in the locale. Otherwise English readers get the server's own message. */
export function faultText(fault: Fault, field?: FieldView): string {
  if (fault.authored) return fault.message;
  if (fault.limit && field) return limitText(fault.limit, field);
  if (t.language === 'en' && fault.message) return fault.message;
  if (fault.limit) return limitText(fault.limit);
  return Object.hasOwn(t.codes, fault.code)
    ? t.codes[fault.code as keyof typeof t.codes]
    : fault.message;
}

export function faultsOf(error: unknown): Fault[] {
  return error instanceof ApiError
    ? error.faults
    : [{ code: 'INTERNAL', field: null, message: '' }];
}

export function errorText(error: unknown): string {
  return [...new Set(faultsOf(error).map((fault) => faultText(fault)))].join(' ');
}
