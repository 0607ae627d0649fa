import { useState } from 'react';
import type { DevState } from '../../core/api/application.ts';
import { POINTS } from '../../core/model/names.ts';
import { Markdown } from '../markdown/markdown.tsx';
import { t } from '../messages/catalogue.ts';
import { Badge } from '../ui/badges.tsx';
import { Button } from '../ui/button.tsx';
import { CopyButton } from '../ui/copy-button.tsx';
import { Page } from '../ui/page.tsx';
import { DiagnosticList } from './diagnostic-list.tsx';
import { asMarkdown, asYaml } from './point-examples.ts';

const FORMATS = { 'app.yaml': asYaml, 'app.md': asMarkdown };
const FILES = ['app.yaml', 'app.md'] as const;

export default function PointsPage({ dev }: { dev: DevState }) {
  const [file, setFile] = useState<keyof typeof FORMATS>('app.yaml');
  const specified = dev.points.filter((point) => point.specified).length;
  const warnings = dev.diagnostics.filter(({ severity }) => severity === 'warning');
  return (
    <Page title={t.dev.specification}>
      <div className="stack">
        <div className="points-head">
          <div>
            <h2>{t.dev.progress(specified)}</h2>
            <p className="muted">{t.dev.intro}</p>
          </div>
          <fieldset className="segments" aria-label={t.dev.format}>
            {FILES.map((name) => (
              <Button
                key={name}
                look="quiet"
                aria-pressed={name === file}
                onClick={() => setFile(name)}
              >
                {name}
              </Button>
            ))}
          </fieldset>
        </div>
        {warnings.length > 0 && <DiagnosticList diagnostics={warnings} />}
        <ol className="framed">
          {POINTS.map(({ number, key }) => {
            const point = dev.points.find((each) => each.number === number);
            const example = FORMATS[file](key);
            const [title, text] = t.dev.points[key];
            return (
              <li key={key} className="point">
                <div className="point-text">
                  <h3>
                    {number}. {title}
                  </h3>
                  <Badge color={point?.specified ? 'green' : 'gray'}>
                    {point?.specified ? t.dev.specified : t.dev.unspecified}
                  </Badge>
                  <p className="muted">{text}</p>
                  {point?.prose && <Markdown text={point.prose} />}
                </div>
                {!point?.specified && (
                  <div className="point-example">
                    <pre className="code">{example}</pre>
                    <CopyButton text={example} />
                  </div>
                )}
              </li>
            );
          })}
        </ol>
        {dev.people.length === 0 && <p className="muted">{t.dev.noPeople}</p>}
      </div>
    </Page>
  );
}
