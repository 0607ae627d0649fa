import { LINK_PAGE, linkRolesOf, placeholderPattern } from '../../core/access/links.ts';
import { BoundedCache } from '../../core/memo.ts';
import { unsentLinksTable } from '../../store/tables/links.ts';
import { type App, type Context, messagesOf } from '../context.ts';
import { transact } from '../revision.ts';
import { type WriteContext, writeContextOf } from '../write/write-context.ts';
import { newSecret, storeLink } from './secrets.ts';

// What a write stores holds a placeholder for each link (see `core/access/links.ts`). The write also
// notes which carrier, a delivery or a kept result, may exchange it. So a placeholder that is copied
// to any other text stays worthless, and ending a record's links ends the unsent ones too.

/**
 * The secrets that this process made lately, so that a repeat sends the same bytes. After a restart,
 * or from another process, a repeat has a new secret. The earlier one may have arrived, and stays valid.
 */
const lately = new BoundedCache<string, string>(5000);

function placeholdersIn({ linkStamp }: Context, text: string): RegExpExecArray[] {
  if (!linkStamp) return [];
  const found = [...text.matchAll(placeholderPattern(linkStamp))];
  return [...new Map(found.map((match) => [match[0], match])).values()];
}

/** Whether a text that this write has made holds a link. */
export const holdsLinks = (writing: Context, text: string) =>
  placeholdersIn(writing, text).length > 0;

/** Lets `carrier` exchange the placeholders that this write has put into its text. */
export async function noteLinks(writing: WriteContext, carrier: string, text: string) {
  const { transaction, linkStamp: stamp = '', now: created_at } = writing;
  for (const [placeholder, role = '', record = ''] of placeholdersIn(writing, text)) {
    const row = { carrier, placeholder, stamp, role, record, created_at };
    await unsentLinksTable.insertIfNew(transaction, row);
  }
}

export interface Revealed {
  text: string;
  /** For keeping them out of whatever is stored of a reply. */
  secrets: string[];
}

/** Makes the links of a carrier's text. The result is for sending or showing, and never for storing. */
export async function revealLinks(
  writing: WriteContext,
  carrier: string,
  text: string,
): Promise<Revealed> {
  const revealed: Revealed = { text, secrets: [] };
  if (!placeholderPattern().test(text)) return revealed;
  for (const link of await unsentLinksTable.ofCarrier(writing.transaction, carrier)) {
    if (!text.includes(link.placeholder)) continue;
    const secret = lately.get(`${carrier} ${link.role} ${link.record}`, newSecret);
    await storeLink(writing, secret, link);
    revealed.text = revealed.text.replaceAll(link.placeholder, secret);
    revealed.secrets.push(secret);
  }
  return revealed;
}

/** As `revealLinks`, for JSON that is about to be sent. The links are committed before it leaves. */
export async function withLinks<Content>(
  app: App,
  carrier: string,
  content: Content,
): Promise<{ content: Content; secrets: string[] }> {
  const json = linkRolesOf(app.model).length > 0 ? JSON.stringify(content) : '';
  if (!placeholderPattern().test(json)) return { content, secrets: [] };
  const { text, secrets } = await transact(app, (transaction) =>
    revealLinks(writeContextOf(app, 'system', transaction), carrier, json),
  );
  return { content: JSON.parse(text), secrets };
}

/** A stored text as the inbox shows it. Reading makes no link, so it says where the link went. */
export function withoutLinks(app: App, text: string): string {
  if (!text.includes(`${LINK_PAGE}#unsent.`)) return text;
  const address = new RegExp(`https?://[^\\s/]+${LINK_PAGE}#${placeholderPattern().source}`, 'g');
  return text.replace(address, messagesOf(app).links.onlyInMail);
}
