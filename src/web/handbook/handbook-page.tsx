import type { Handbook } from '../../core/api/handbook.ts';
import { useRead } from '../api/queries.ts';
import { request } from '../api/request.ts';
import { t } from '../messages/catalogue.ts';
import { Page } from '../ui/page.tsx';
import { Pending } from '../ui/states.tsx';
import { BlockView } from './block-view.tsx';
import { keyed } from './keyed.ts';

function Sections({ sections }: Handbook) {
  return (
    <article className="handbook">
      <p className="muted">{t.handbook.intro}</p>
      <nav className="no-print" aria-label={t.handbook.contents}>
        <ol>
          {sections.map(({ number, title }) => (
            <li key={number}>
              <a href={`#point-${number}`}>{title}</a>
            </li>
          ))}
        </ol>
      </nav>
      {sections.map(({ number, title, blocks }) => (
        <section key={number} id={`point-${number}`}>
          <h2>{`${number}. ${title}`}</h2>
          {keyed(blocks).map(([key, block]) => (
            <BlockView key={key} block={block} />
          ))}
        </section>
      ))}
    </article>
  );
}

export default function HandbookPage() {
  const query = useRead(request('GET /api/handbook'));
  return (
    <Page title={t.handbook.title}>
      {query.data ? <Sections {...query.data} /> : <Pending query={query} />}
    </Page>
  );
}
