import type { Application, EntityView, FieldView } from '../../core/api/application.ts';
import { t } from './catalogue.ts';

/** The model labels what is built in. For two of those, the interface has friendlier words. */
export function withBuiltInLabels(application: Application): Application {
  const words = t.builtIn;
  const relabelField = (field: FieldView) =>
    field.builtIn && field.name === 'stateSince' ? { ...field, label: words.stateSince } : field;
  const relabel = (entity: EntityView) => ({
    ...entity,
    ...(entity.name === 'User' && entity.label === 'User' ? words.user : {}),
    fields: entity.fields.map(relabelField),
  });
  return { ...application, entities: application.entities.map(relabel) };
}
