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

/** An entry of `accept`, or a file's media type, as people would say it: "a picture", "a ZIP file". */
function inWords(entry: string, { complaints }: Messages): string {
  const [, kind] = KINDS.find(([pattern]) => pattern.test(entry)) ?? [];
  if (kind) return complaints.fileKinds[kind];
  const format =
    entry
      .replace(/[+;].*|\/\*$/, '')
      .split(/[/.-]/)
      .at(-1) ?? entry;
  return complaints.fileOfFormat(format.toUpperCase());
}

/** Such as "a picture or a PDF". */
export function fileKindsInWords(entries: string[], messages: Messages): string {
  const kinds = new Set(entries.map((entry) => inWords(entry.toLowerCase(), messages)));
  return new Intl.ListFormat(messages.language, { type: 'disjunction' }).format(kinds);
}
