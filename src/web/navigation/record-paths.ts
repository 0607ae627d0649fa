import type { EntityView } from '../../core/api/application.ts';
import type { RecordView, Reference } from '../../core/api/records.ts';
import { isFreeText, isSingleReference } from '../../core/fields/traits.ts';
import { findNamed } from '../../core/model/model.ts';
import {
  fillRoute,
  fitsInPath,
  ownParameterOf,
  parametersOf,
  screenAt,
} from '../../core/model/routes.ts';
import type { RouteParameter, Screen } from '../../core/model/screen.ts';
import {
  contentOf,
  createsRecord,
  screensOf,
  showsOneRecord,
} from '../../core/model/screen-kinds.ts';
import { withQuery } from '../api/request.ts';
import { t } from '../messages/catalogue.ts';
import type { PageApplication } from '../model/application.ts';

type Known = Partial<RecordView> & { id: string };

/** The record that the open screen has for a parameter of this entity. */
function recordOnScreen({ opened }: PageApplication, { name, entity }: RouteParameter) {
  const alike = (opened ? parametersOf(opened.screen) : []).filter((it) => it.entity === entity);
  const found = findNamed(alike, name) ?? alike[0];
  return found && (opened?.params[found.name] ?? opened?.record);
}

/** The screen's path, if each parameter has its record. */
function pathOf(
  app: PageApplication,
  screen: Screen,
  recordFor: (parameter: RouteParameter) => Known | undefined,
): string | undefined {
  const segments = parametersOf(screen).map(
    (it) => [it.name, String(recordFor(it)?.[it.field] ?? '')] as const,
  );
  if (!segments.every(([, segment]) => fitsInPath(segment))) return undefined;
  const path = fillRoute(screen.route, Object.fromEntries(segments));
  return screenAt(app.screens, path)?.screen === screen ? path : undefined;
}

/** The path of a screen whose parameters are among those of the open one. */
export const screenPath = (app: PageApplication, screen: Screen) =>
  pathOf(app, screen, (parameter) => recordOnScreen(app, parameter));

/** The open screen's record for a parameter, if this record is known to belong with it. */
function ownerOnScreen(
  app: PageApplication,
  entity: EntityView,
  record: Known,
  wanted: RouteParameter,
) {
  const owner = recordOnScreen(app, wanted);
  if (record.id === app.opened?.record?.id) return owner;
  const links = entity.fields.filter(
    (field) => isSingleReference(field) && field.to === wanted.entity,
  );
  const isFree = links.length === 0 && !entity.fields.some(({ within }) => within);
  const link = links.find(({ builtIn }) => !builtIn) ?? links[0];
  return isFree || (link && (record[link.name] as Reference | null)?.id === owner?.id)
    ? owner
    : undefined;
}

/**
 * The address of a record's page. Where the browser lacks something to fill in its declared screen,
 * that is the derived page, which asks the server and moves on.
 */
export function recordPath(app: PageApplication, name: string, given: string | Known): string {
  const record = typeof given === 'string' ? { id: given } : given;
  const derived = `/_/records/${name}/${encodeURIComponent(record.id)}`;
  const [screen, entity] = [
    screensOf(app.screens, name).find(showsOneRecord),
    findNamed(app.entities, name),
  ];
  if (!screen || !entity) return derived;
  const own = ownParameterOf(screen);
  // Such a value may also be that of a record in another organisation.
  const isAmbiguous =
    own?.field !== 'id' && !screen.params && entity.fields.some(({ within }) => within);
  const path =
    !isAmbiguous &&
    pathOf(app, screen, (it) =>
      it.name === own?.name ? record : ownerOnScreen(app, entity, record, it),
    );
  return path || withQuery(derived, { from: app.opened?.screen.params && location.pathname });
}

/** A screen's title, if it has no values but texts of this record. */
function titleAbout(
  { heading, title, params = [] }: Screen,
  entity: EntityView,
  record: RecordView,
) {
  const parts = heading?.map((part) => {
    if (typeof part === 'string') return part;
    const [, name = '', field] = /^params\.(\w+)(?:\.(\w+))?$/.exec(part.source) ?? [];
    const isText = !field || entity.fields.some((it) => it.name === field && isFreeText(it));
    return findNamed(params, name)?.entity === entity.name && isText
      ? record[field ?? '_title']
      : undefined;
  });
  return parts
    ? parts.every((part) => typeof part === 'string')
      ? parts.join('')
      : undefined
    : title;
}

/** The forms and components that are about a record, as the form for a booking is about its slot. */
export function formsAbout(app: PageApplication, entity: EntityView, record: RecordView) {
  return app.screens.flatMap((screen) => {
    const { sources, fields, module } = contentOf(screen);
    if (!createsRecord(screen) && !module) return [];
    const created = findNamed(app.entities, sources[0]?.entity ?? '');
    const isParameter = screen.params?.some((it) => it.entity === entity.name);
    const asked = created?.fields.find(
      (field) =>
        field.to === entity.name &&
        field.required &&
        field.creatable &&
        (fields?.includes(field.name) ?? true),
    );
    const path = pathOf(app, screen, (it) =>
      it.entity === entity.name ? record : ownerOnScreen(app, entity, record, it),
    );
    const label =
      titleAbout(screen, entity, record) ?? (created && t.form.newRecord(created.label));
    if (!label || !path || !(isParameter || asked)) return [];
    return {
      label,
      href: asked && !isParameter ? withQuery(path, { [asked.name]: record.id }) : path,
    };
  });
}
