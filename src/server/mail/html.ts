import { brandColor } from '../../core/model/brand.ts';
import type { Purpose } from '../../core/model/model.ts';
import { escapeMarkup } from '../../core/values/text.ts';

/** One notification, or a whole mail of the product's own. */
export interface Section {
  heading?: string;
  text: string;
  action?: { label: string; url: string };
}

const escaped = (text: string) => escapeMarkup(text, /[&<>"']/g);

/** Only addresses in the application itself become links. All else that people wrote stays text. */
function paragraphOf(text: string, origin: string): string {
  const parts = text.split(/(https?:\/\/[^\s<>"]*[^\s<>".,;:!?)])/).map((part, index) => {
    const isOwn = index % 2 === 1 && part.startsWith(`${origin}/`);
    return isOwn
      ? `<a href="${escaped(part)}" style="word-break:break-all">${escaped(part)}</a>`
      : escaped(part);
  });
  return `<p dir="auto" style="margin:0 0 16px">${parts.join('').replace(/\r?\n/g, '<br>')}</p>`;
}

/** Mail programs drop style sheets, so every style is inline. The colour is never behind text, so any will do. */
export function htmlOf(
  { name = 'Ninefold', color, locale }: Purpose,
  origin: string,
  sections: Section[],
): string {
  const brand = brandColor(color);
  const button = `display:inline-block;padding:8px 16px;border:2px solid ${brand};border-radius:6px;color:#1b1c21;font-weight:600;text-decoration:none`;
  const body = sections.map(({ heading, text, action }) =>
    [
      heading && `<h2 dir="auto" style="margin:0 0 12px;font-size:18px">${escaped(heading)}</h2>`,
      ...text
        .trim()
        .split(/\n{2,}/)
        .filter(Boolean)
        .map((paragraph) => paragraphOf(paragraph, origin)),
      action &&
        `<p style="margin:0 0 16px"><a href="${escaped(action.url)}" style="${button}">${escaped(action.label)}</a></p>`,
    ]
      .filter(Boolean)
      .join('\n'),
  );
  return `<!doctype html>
<html lang="${escaped(locale)}">
<head><meta charset="utf-8"><meta name="viewport" content="width=device-width"></head>
<body style="margin:0;padding:16px;background:#f6f6f8">
<div style="max-width:560px;margin:0 auto;padding:24px 24px 8px;border-top:4px solid ${brand};background:#fff;color:#1b1c21;font:15px/1.5 system-ui,Arial,sans-serif;overflow-wrap:break-word">
<p style="margin:0 0 20px;color:#5d606b;font-weight:600">${escaped(name)}</p>
${body.join('\n<hr style="margin:0 0 16px;border:0;border-top:1px solid #d3d4db">\n')}
</div>
</body>
</html>
`;
}
