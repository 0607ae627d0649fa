import { createContext, use } from 'react';
import type { Application, EntityView, FieldView } from '../../core/api/application.ts';
import type { RecordView } from '../../core/api/records.ts';
import { findNamed } from '../../core/model/model.ts';

export interface RecordProps {
  entity: EntityView;
  record: RecordView;
}

export const ApplicationContext = createContext<Application | null>(null);

export function useApplication(): Application {
  const application = use(ApplicationContext);
  if (!application) throw new Error('The application has not loaded');
  return application;
}

export function useEntity(name: string | undefined): EntityView | undefined {
  return findNamed(useApplication().entities, name ?? '');
}

export function applicationName({ purpose }: Application): string {
  return purpose.name ?? 'Ninefold';
}

export function isAdministrator({ me }: Application): boolean {
  return me?.roles.includes('admin') ?? false;
}

export function canBrowse(entity: EntityView): boolean {
  return entity.listed && entity.can.includes('read');
}

/** The named fields in that order, without those that this person does not have. */
export function fieldsNamed(entity: EntityView, names: string[]): FieldView[] {
  return names.flatMap((name) => findNamed(entity.fields, name) ?? []);
}

export function readableFields(entity: EntityView): FieldView[] {
  const own = entity.fields.filter((field) => field.builtIn !== 'record');
  const kept = ['createdAt', 'createdBy', 'updatedAt', 'updatedBy'];
  return [
    ...fieldsNamed(entity, ['number']),
    ...own,
    ...fieldsNamed(entity, ['state', 'stateSince', ...kept]),
  ].filter((field) => field.readable);
}

export function pageSize({ limits }: Application, wanted: number): number {
  return Math.min(wanted, limits.MAX_PAGE_SIZE);
}

/** The kinds of organisation that this person can choose from. */
export function organisationEntities({ entities, organisations }: Application): EntityView[] {
  return entities.filter(({ name }) => organisations?.entities.includes(name));
}
