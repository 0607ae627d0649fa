import { Check } from 'lucide-react';
import { Link } from 'wouter';
import type { EntityView, FieldView } from '../../core/api/application.ts';
import type { FileInfo, Reference } from '../../core/api/records.ts';
import { asList, formatScalar, formatValue, isEmpty, titleOf } from '../format/values.ts';
import { safeHref } from '../markdown/links.ts';
import { Markdown } from '../markdown/markdown.tsx';
import { t } from '../messages/catalogue.ts';
import { canBrowse, useApplication, useEntity } from '../model/application.ts';
import { recordPath } from '../navigation/paths.ts';
import { Avatar, Badge, StateBadge } from '../ui/badges.tsx';
import { FileLink } from './file-link.tsx';

interface ValueProps {
  field: FieldView;
  value: unknown;
  /** Gives `state` its colours. */
  entity?: EntityView;
  /** On one line and without links, for a row or a card that is itself a link. */
  brief?: boolean;
}

export function Value({ field, value, entity, brief }: ValueProps) {
  if (isEmpty(value)) return <span className="nothing" />;
  const text = formatValue(field, value);
  if (field.name === 'state' && entity?.states) return <StateBadge entity={entity} state={value} />;
  switch (field.type) {
    case 'ref':
    case 'refs':
      return (
        <span className="values">
          {asList<Reference>(value).map((reference) => (
            <ReferenceLink key={reference.id} to={field.to} reference={reference} plain={brief} />
          ))}
        </span>
      );
    case 'choices':
      return (
        <span className="values">
          {asList<string>(value).map((item) => (
            <Badge key={item}>{formatScalar(field, item)}</Badge>
          ))}
        </span>
      );
    case 'boolean':
      return value ? (
        <span className="with-icon">
          <Check aria-hidden /> {t.common.yes}
        </span>
      ) : (
        <span className="muted">{t.common.no}</span>
      );
    default:
      return brief ? text : <RichValue field={field} value={value} text={text} />;
  }
}

function RichValue({ field, value, text }: ValueProps & { text: string }) {
  switch (field.type) {
    case 'longtext':
      return <Markdown text={text} />;
    case 'email':
      return <a href={`mailto:${encodeURIComponent(text).replace('%40', '@')}`}>{text}</a>;
    case 'url':
      return (
        <a href={safeHref(text)} target="_blank" rel="noopener noreferrer">
          {text}
        </a>
      );
    case 'file':
    case 'files':
      return (
        <span className="values">
          {asList<FileInfo>(value).map((file) => (
            <FileLink key={file.id} file={file} />
          ))}
        </span>
      );
    default:
      return text;
  }
}

function ReferenceLink(props: { to?: string; reference: Reference; plain?: boolean }) {
  const { to = '', reference, plain } = props;
  const app = useApplication();
  const target = useEntity(to);
  if (reference.title === null) return <span className="muted">{titleOf(reference)}</span>;
  return (
    <span className="with-icon">
      {to === 'User' && <Avatar name={reference.title} />}
      {target && canBrowse(target) && !plain ? (
        <Link href={recordPath(app, to, reference.id)}>{reference.title}</Link>
      ) : (
        <span>{reference.title}</span>
      )}
    </span>
  );
}
