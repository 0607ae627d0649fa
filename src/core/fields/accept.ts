import type { Field } from '../model/entity.ts';
import type { Limits } from '../model/model.ts';
import { FieldFault } from './field-fault.ts';
import { fileKindsInWords } from './file-kinds.ts';

const MEGABYTE = 1024 * 1024;

export function largestUpload(field: Field, limits: Limits): number {
  return Math.floor(Math.min(field.maxMb ?? Infinity, limits.MAX_UPLOAD_MB) * MEGABYTE);
}

export function describeSize(bytes: number): string {
  return `${Number((bytes / MEGABYTE).toFixed(3))} MB`;
}

/** `type` is what the content shows; an extension counts only if `extensions` says the content fits it. */
export function acceptFault(
  field: Field,
  file: { type: string; extensions: string[] },
): FieldFault | undefined {
  const fits = (entry: string) =>
    entry.startsWith('.')
      ? file.extensions.includes(entry.slice(1))
      : entry === '*/*' || entry === file.type || entry === file.type.replace(/\/.*/, '/*');
  const { accept } = field;
  if (!accept || accept.some((entry) => fits(entry.toLowerCase()))) return undefined;
  return new FieldFault('WRONG_TYPE', (m) =>
    m.complaints.wrongFileType(fileKindsInWords(accept, m), fileKindsInWords([file.type], m)),
  );
}
