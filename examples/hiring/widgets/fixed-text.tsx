import type { WidgetProps } from 'ninefold/react';

/** Shows a question without offering to change it. The rule `askedAsWritten` refuses any other. */
export default function FixedText({ value }: WidgetProps<string>) {
  return <strong dir="auto">{value}</strong>;
}
