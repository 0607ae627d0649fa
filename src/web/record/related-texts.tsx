import { Link } from 'wouter';
import type { EntityView, FieldView } from '../../core/api/application.ts';
import type { RecordView, Reference } from '../../core/api/records.ts';
import { holdsFiles, isFlag } from '../../core/fields/traits.ts';
import { Value } from '../fields/value.tsx';
import { withCurrencies } from '../format/currencies.ts';
import { formatValue, isEmpty } from '../format/values.ts';
import { t } from '../messages/catalogue.ts';
import { useApplication } from '../model/application.ts';
import { recordPath } from '../navigation/record-paths.ts';
import { Avatar, Badge, Moment } from '../ui/badges.tsx';

interface RelatedTextsProps {
  entity: EntityView;
  prose: FieldView;
  facts: FieldView[];
  records: RecordView[];
}

export function RelatedTexts({ entity, prose, facts, records }: RelatedTextsProps) {
  const app = useApplication();
  const files = entity.fields.filter(holdsFiles);
  return (
    <ol className="stack">
      {records.map((record) => {
        const author = record.createdBy as Reference | null | undefined;
        const isAuthor = (value: unknown) => author && (value as Reference).id === author.id;
        const told = facts.filter(
          ({ name, builtIn }) =>
            !builtIn && record[name] && !isEmpty(record[name]) && !isAuthor(record[name]),
        );
        return (
          <li key={record.id} className="message">
            <div className="message-head">
              {author?.title && <Avatar name={author.title} />}
              {author?.title && <strong>{author.title}</strong>}
              <Link href={recordPath(app, entity.name, record)}>
                {typeof record.createdAt === 'string' ? (
                  <Moment time={record.createdAt} />
                ) : (
                  t.form.openSent
                )}
              </Link>
              {told.map((field) => (
                <Badge key={field.name} color={isFlag(field) ? 'yellow' : 'gray'}>
                  {field.label}
                  {!isFlag(field) &&
                    `: ${formatValue(withCurrencies(field, record._currencies), record[field.name])}`}
                </Badge>
              ))}
            </div>
            {[prose, ...files.filter(({ name }) => !isEmpty(record[name]))].map((field) => (
              <Value key={field.name} field={field} value={record[field.name]} />
            ))}
          </li>
        );
      })}
    </ol>
  );
}
