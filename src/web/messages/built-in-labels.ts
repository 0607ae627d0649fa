import type { Application, EntityView, FieldView } from '../../core/api/application.ts';
import { messagesFor } from './catalogue.ts';

/** The labels of built-in fields and of `User` are the product's words, not the author's. */
export function withBuiltInLabels(application: Application): Application {
  const words = messagesFor(application.purpose.locale).builtIn;
  const labels: Record<string, string> = words.fields;
  const relabelField = (field: FieldView) =>
    field.builtIn ? { ...field, label: labels[field.name] ?? field.label } : field;
  const relabel = (entity: EntityView) => ({
    ...entity,
    ...(entity.name === 'User' && entity.label === 'User' ? words.user : {}),
    fields: entity.fields.map(relabelField),
  });
  return { ...application, entities: application.entities.map(relabel) };
}
