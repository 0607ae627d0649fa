/** Explains what copying from a web page or a chat has left in `text`, if anything. */
export function pastedFault(text: string): string | undefined {
  if (text.startsWith('```')) return 'Remove the ``` lines: they belong in Markdown only.';
  const invisible = /(?! )\p{Zs}|\p{Cf}/u.exec(text)?.[0].codePointAt(0);
  if (invisible === undefined) return undefined;
  const code = invisible.toString(16).toUpperCase().padStart(4, '0');
  return `This holds the invisible character U+${code}. Retype it with ordinary spaces.`;
}
