import type { FieldView } from '../../core/api/application.ts';
import type { Fault } from '../../core/errors.ts';
import { traitsOf } from '../../core/fields/traits.ts';
import { own } from '../../core/values/value.ts';
import { ApiError } from '../api/client.ts';
import { formatScalar } from '../format/values.ts';
import { t } from './catalogue.ts';

function limitText({ kind, value }: NonNullable<Fault['limit']>, field: FieldView): string {
  if (kind === 'places') return t.limits.places(value);
  const { bounds } = traitsOf(field);
  const isCounted = bounds === 'length' || bounds === 'count';
  return t.limits[bounds][kind](isCounted ? value : formatScalar(field, value));
}

/** The server words its faults in the application's language. Beside a field, a bound is said more briefly. */
export function faultText(fault: Fault, field?: FieldView): string {
  if (fault.limit && field && !fault.authored) return limitText(fault.limit, field);
  return fault.message || (own(t.codes, fault.code) ?? t.codes.INTERNAL);
}

export function faultsOf(error: unknown): Fault[] {
  return error instanceof ApiError
    ? error.faults
    : [{ code: 'INTERNAL', field: null, message: '' }];
}

export function errorText(error: unknown): string {
  return [...new Set(faultsOf(error).map((fault) => faultText(fault)))].join(' ');
}
