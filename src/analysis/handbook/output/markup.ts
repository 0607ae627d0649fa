import { escapeMarkup } from '../../../core/values/text.ts';

type Attributes = Record<string, string | number | undefined>;

/** Markup that is safe as it is. Any plain string is text, and gets escaped. */
export interface Markup {
  markup: string;
}

/** XML has no way to write most control characters. */
const escaped = (text: string) =>
  escapeMarkup(text).replace(/[^\P{Cc}\t\n\r]|[\ufffe\uffff]/gu, '');

export function element(
  tag: string,
  attributes: Attributes,
  ...children: (Markup | string)[]
): Markup {
  const written = Object.entries(attributes).map(([name, value]) =>
    value === undefined ? '' : ` ${name}="${escaped(String(value))}"`,
  );
  const inner = children.map((child) =>
    typeof child === 'string' ? escaped(child) : child.markup,
  );
  return { markup: `<${tag}${written.join('')}>${inner.join('')}</${tag}>` };
}
