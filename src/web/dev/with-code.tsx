/** A diagnostic's text, with what it has between backticks shown as code. */
export function WithCode({ text }: { text: string }) {
  return [...text.matchAll(/`([^`]+)`|[^`]+|`/g)].map(({ 0: whole, 1: code, index }) =>
    code ? <code key={index}>{code}</code> : whole,
  );
}
