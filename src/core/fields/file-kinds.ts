import type { Messages } from '../messages/catalogue.ts';

type Kind = keyof Messages['complaints']['fileKinds'];

/** By the start of a media type, or by an extension. The first that fits counts. */
const KINDS: [RegExp, Kind][] = [
  [/^image\/\*/, 'picture'],
  [/^video\/\*/, 'video'],
  [/^audio\/\*/, 'sound'],
  [/^text\/(\*|plain)|^\.txt$/, 'text'],
  [/^application\/pdf|^\.pdf$/, 'pdf'],
  [/wordprocessingml|msword|^\.docx$/, 'word'],
  [/spreadsheetml|ms-excel|^\.xlsx$/, 'excel'],
  [/octet-stream|^\*/, 'other'],
];

const kindOf = (entry: string) => KINDS.find(([pattern]) => pattern.test(entry))?.[1];

/** `PNG` for `image/png` or `.png`. */
const formatOf = (entry: string) =>
  (/[^/.-]*$/.exec(entry.replace(/[+;].*|\/\*$/, ''))?.[0] ?? '').toUpperCase();

/** Entries of `accept`, or a file's media type, as people would say them: "a picture or a PDF". */
export function fileKindsInWords(given: string[], { language, complaints }: Messages): string {
  const oneOf = (items: string[]) =>
    new Intl.ListFormat(language, { type: 'disjunction' }).format(new Set(items));
  const entries = given.map((entry) => entry.toLowerCase());
  const kinds = entries
    .flatMap((entry) => kindOf(entry) ?? [])
    .map((kind) => complaints.fileKinds[kind]);
  const formats = entries.filter((entry) => !kindOf(entry)).map(formatOf);
  return oneOf(formats.length > 0 ? [...kinds, complaints.fileOfFormat(oneOf(formats))] : kinds);
}
