import type { Expression, Template } from '../expression/tree.ts';
import type { OfKind } from '../kinds.ts';
import type { RecordPage, Screen, Tile } from './screen.ts';

export type ScreenKind = Screen['kind'];

/** Records that a screen or a tile shows, or that a form adds to. */
export interface RecordSource {
  entity: string;
  /** The grant that its viewer needs. */
  action: 'read' | 'create';
  where?: Expression;
  /** The fields by which records are arranged or measured. Whoever cannot read them sees nothing. */
  needs: string[];
}

/** What one screen holds, in terms that are the same for all kinds. */
interface ScreenContent {
  sources: RecordSource[];
  /** The fields that its author chose to show or to ask for. */
  fields?: string[];
  /** The field that its records are sorted by first. It gets an index. */
  sortedBy?: string;
  /** Whether it leaves out the records in which that field is empty. */
  skipsEmpty?: boolean;
  /** The fields by whose values its records are asked for. The choices among them get an index. */
  filteredBy?: string[];
  /** Whether it takes the place of the entity's built-in table in the navigation. */
  listsEveryRecord?: boolean;
  tiles?: Tile[];
  sections?: RecordPage['sections'];
  /** What is shown once a record has been created. */
  done?: Template;
  /** The fields that it sets without asking. */
  presets?: string[];
  /** The transition that it runs on a record that it has created. */
  transition?: string;
  /** The field by which its route names its one record. */
  key?: string;
  /** The author's own file that draws it. */
  module?: string;
}

interface ScreenDefinition<Own> {
  /** Whether it is the page of one record. Its route then names that record, and links lead to it. */
  showsOneRecord: boolean;
  /** Whether it asks for the fields of a new record. */
  createsRecord: boolean;
  content(screen: Own): ScreenContent;
}

type Selection = Pick<RecordSource, 'entity' | 'where'>;

function reading({ entity, where }: Selection, ...needs: string[]): RecordSource {
  return { entity, action: 'read', where, needs };
}

const firstKeyOf = (sort?: string) => sort?.replace(/^-|,.*/g, '').trim();

export function sourceOfTile(tile: Tile): RecordSource {
  const { by, measure } = tile;
  return reading(tile, ...(by ? [by] : []), ...(measure.of === 'count' ? [] : [measure.field]));
}

/** Messages list the kinds in this order. */
export const SCREEN_KINDS: { [Kind in ScreenKind]: ScreenDefinition<OfKind<Screen, Kind>> } = {
  table: {
    showsOneRecord: false,
    createsRecord: false,
    content: (table) => ({
      sources: [reading(table)],
      fields: table.columns,
      sortedBy: table.groupBy ?? firstKeyOf(table.sort),
      filteredBy: table.filters,
      listsEveryRecord: !table.where,
    }),
  },
  board: {
    showsOneRecord: false,
    createsRecord: false,
    content: (board) => ({
      sources: [reading(board, board.by)],
      fields: board.show,
      filteredBy: [board.by],
    }),
  },
  cards: {
    showsOneRecord: false,
    createsRecord: false,
    content: (cards) => ({
      sources: [reading(cards)],
      fields: cards.show,
      sortedBy: firstKeyOf(cards.sort),
      listsEveryRecord: !cards.where,
    }),
  },
  calendar: {
    showsOneRecord: false,
    createsRecord: false,
    content: (calendar) => ({
      sources: [reading(calendar, calendar.start)],
      sortedBy: calendar.start,
      skipsEmpty: true,
    }),
  },
  record: {
    showsOneRecord: true,
    createsRecord: false,
    content: ({ entity, sections, key }) => ({
      sources: [key ? reading({ entity }, key) : reading({ entity })],
      key: key ?? 'id',
      fields: sections?.flatMap(({ fields }) => fields),
      sections,
    }),
  },
  form: {
    showsOneRecord: false,
    createsRecord: true,
    content: ({ entity, fields, values, done, transition }) => ({
      sources: [{ entity, action: 'create', needs: [] }],
      fields,
      done,
      presets: values?.map(({ field }) => field),
      transition,
    }),
  },
  dashboard: {
    showsOneRecord: false,
    createsRecord: false,
    content: ({ tiles }) => ({ sources: tiles.map(sourceOfTile), tiles }),
  },
  page: {
    showsOneRecord: false,
    createsRecord: false,
    content: () => ({ sources: [] }),
  },
  component: {
    showsOneRecord: false,
    createsRecord: false,
    content: ({ module }) => ({ sources: [], module }),
  },
};

export function contentOf(screen: Screen): ScreenContent {
  const definition: ScreenDefinition<Screen> = SCREEN_KINDS[screen.kind];
  return definition.content(screen);
}

/** The screens that are about this one entity, which leaves out dashboards. */
export function screensOf(screens: Screen[], entity: string): Screen[] {
  return screens.filter((screen) => 'entity' in screen && screen.entity === entity);
}

export const showsOneRecord = ({ kind }: Screen) => SCREEN_KINDS[kind].showsOneRecord;
export const createsRecord = ({ kind }: Screen) => SCREEN_KINDS[kind].createsRecord;

/** The transitions that forms run on a new record. Their senders need no `read` for that. */
export const transitionsOfForms = (screens: Screen[], entity: string) =>
  screensOf(screens, entity).flatMap((screen) => contentOf(screen).transition ?? []);
