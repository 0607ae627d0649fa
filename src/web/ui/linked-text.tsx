import { LINK_PAGE, SECRET_PREFIX } from '../../core/access/links.ts';
import { isFramed } from '../navigation/frame.ts';

const SECRET_LINK = new RegExp(`(https?://[^\\s/]+${LINK_PAGE}#${SECRET_PREFIX}[\\w-]+)`);

/** Plain text in which this application's own secret links can be followed. */
export function LinkedText({ text }: { text: string }) {
  return text.split(SECRET_LINK).map((part, index) =>
    index % 2 === 1 ? (
      <a
        key={part}
        className="secret-link"
        target={isFramed() ? '_blank' : undefined}
        href={part.slice(part.indexOf(LINK_PAGE))}
      >
        {part}
      </a>
    ) : (
      part
    ),
  );
}
