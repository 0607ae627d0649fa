import { formatNumber } from '../format/numbers.ts';
import { t } from './catalogue.ts';

const counted = (count: number, one: string, many: string) =>
  `${formatNumber(count, { scale: 0 })} ${count === 1 ? one : many}`;

const en = {
  import: 'Import',
  export: 'Export',
  allFields: 'Include hidden columns',
  formats: { csv: 'CSV', xlsx: 'Excel workbook', json: 'JSON' },
  drop: 'Drop a CSV or Excel file here',
  dropText: 'You will see how its columns are read before anything is stored.',
  choose: 'Choose a file',
  another: 'Change',
  rows: (count: number) => counted(count, 'row', 'rows'),
  into: 'The rows are',
  linesOf: (label: string) => `${label} of existing records`,
  sheet: 'Sheet',
  dates: 'Dates',
  numbers: 'Numbers',
  encoding: 'Encoding',
  automatic: 'Automatic',
  ways: { dmy: 'Day first', mdy: 'Month first', point: 'Decimal point', comma: 'Decimal comma' },
  adopt: 'These records already exist elsewhere',
  adoptText: 'They keep their states, numbers and read-only fields. Nobody is notified.',
  column: 'Column',
  field: 'Field',
  values: 'First values',
  fieldFor: (column: string) => `Field for ${column}`,
  leaveOut: 'Leave out',
  notSettable: 'Cannot be set',
  empty: 'empty',
  unreadable: (text: string) => `${text} (cannot be read)`,
  headerLine: (line: number) => `The header is line ${line}. What is above it is left out.`,
  totalsLine: (line: number) => `Line ${line} adds up the others, and is left out.`,
  unmatched: (columns: string) => `Left out, because no field matches: ${columns}.`,
  assumed: (column: string, way: string) => `Assumed for ${column}: ${way.toLowerCase()}.`,
  faults: {
    AMBIGUOUS: 'This could be read two ways. Choose how dates or numbers are written.',
    CELL_ERROR: 'The cell holds an error. Correct its formula, or empty it.',
    NOT_CALCULATED:
      'The formula was never calculated. Open the workbook, recalculate it and save it again.',
  },
  wrongEncoding:
    'The encoding of this file is unclear. Choose it under Encoding, or save the file as "CSV UTF-8".',
  readOnly: (columns: string) => `An import cannot set ${columns}.`,
  missing: (fields: string) => `Required, but in no column: ${fields}.`,
  check: 'Check only',
  importRows: (count: number) => `Import ${counted(count, 'row', 'rows')}`,
  working: 'Importing',
  progress: (done: number, total: number) =>
    `${formatNumber(done, { scale: 0 })} of ${counted(total, 'row', 'rows')}`,
  stored: (count: number) => `${counted(count, 'record was', 'records were')} imported.`,
  checked: (count: number) =>
    `${counted(count, 'record', 'records')} can be imported. Nothing has been stored yet.`,
  refused: (count: number) =>
    `${counted(count, 'row was', 'rows were')} refused, so nothing was stored. Correct the file and choose it again.`,
  stopped: 'The remaining rows were not tried.',
  broken: (count: number) => `${counted(count, 'record breaks', 'records break')} a rule.`,
  refusedRows: 'Refused rows',
  brokenRows: 'Broken rules',
  line: 'Line',
  downloadMarked: 'Download the file with faults marked',
  marked: 'marked',
  importAnother: 'Import another file',
  show: 'Show the records',
  fileChanged: 'The file has changed since you chose it. Choose it again.',
  interrupted:
    'The connection was lost. Either all rows were stored or none. Importing again will not store them twice.',
  storedEarlier:
    'Your earlier import was stored, though its answer was lost. This one differs from it and was not imported. Look at the table before you import it.',
};

const de: typeof en = {
  import: 'Import',
  export: 'Export',
  allFields: 'Auch ausgeblendete Spalten',
  formats: { csv: 'CSV', xlsx: 'Excel-Arbeitsmappe', json: 'JSON' },
  drop: 'CSV- oder Excel-Datei hier ablegen',
  dropText: 'Bevor etwas gespeichert wird, sehen Sie, wie die Spalten gelesen werden.',
  choose: 'Datei wählen',
  another: 'Ändern',
  rows: (count) => counted(count, 'Zeile', 'Zeilen'),
  into: 'Die Zeilen sind',
  linesOf: (label) => `${label} vorhandener Datensätze`,
  sheet: 'Blatt',
  dates: 'Datumsangaben',
  numbers: 'Zahlen',
  encoding: 'Zeichensatz',
  automatic: 'Automatisch',
  ways: { dmy: 'Tag zuerst', mdy: 'Monat zuerst', point: 'Dezimalpunkt', comma: 'Dezimalkomma' },
  adopt: 'Diese Datensätze gibt es bereits anderswo',
  adoptText:
    'Sie behalten Zustand, Nummer und schreibgeschützte Felder. Niemand wird benachrichtigt.',
  column: 'Spalte',
  field: 'Feld',
  values: 'Erste Werte',
  fieldFor: (column) => `Feld für ${column}`,
  leaveOut: 'Auslassen',
  notSettable: 'Nicht setzbar',
  empty: 'leer',
  unreadable: (text) => `${text} (nicht lesbar)`,
  headerLine: (line) => `Die Kopfzeile ist Zeile ${line}. Was darüber steht, wird ausgelassen.`,
  totalsLine: (line) => `Zeile ${line} summiert die übrigen und wird ausgelassen.`,
  unmatched: (columns) => `Ausgelassen, weil kein Feld passt: ${columns}.`,
  assumed: (column, way) => `Für ${column} angenommen: ${way}.`,
  faults: {
    AMBIGUOUS: 'Das ist mehrdeutig. Wählen Sie, wie Datumsangaben oder Zahlen geschrieben sind.',
    CELL_ERROR:
      'Die Zelle enthält einen Fehlerwert. Korrigieren Sie die Formel oder leeren Sie die Zelle.',
    NOT_CALCULATED:
      'Die Formel wurde nie berechnet. Öffnen Sie die Arbeitsmappe, berechnen Sie sie neu und speichern Sie sie.',
  },
  wrongEncoding:
    'Der Zeichensatz dieser Datei ist unklar. Wählen Sie ihn unter „Zeichensatz“ oder speichern Sie die Datei als „CSV UTF-8“.',
  readOnly: (columns) => `Ein Import kann ${columns} nicht setzen.`,
  missing: (fields) => `Erforderlich, aber in keiner Spalte: ${fields}.`,
  check: 'Nur prüfen',
  importRows: (count) => `${counted(count, 'Zeile', 'Zeilen')} importieren`,
  working: 'Import läuft',
  progress: (done, total) =>
    `${formatNumber(done, { scale: 0 })} von ${counted(total, 'Zeile', 'Zeilen')}`,
  stored: (count) => `${counted(count, 'Datensatz wurde', 'Datensätze wurden')} importiert.`,
  checked: (count) =>
    `${counted(count, 'Datensatz kann', 'Datensätze können')} importiert werden. Noch wurde nichts gespeichert.`,
  refused: (count) =>
    `${counted(count, 'Zeile wurde', 'Zeilen wurden')} abgelehnt, daher wurde nichts gespeichert. Korrigieren Sie die Datei und wählen Sie sie erneut.`,
  stopped: 'Die übrigen Zeilen wurden nicht geprüft.',
  broken: (count) => `${counted(count, 'Datensatz verletzt', 'Datensätze verletzen')} eine Regel.`,
  refusedRows: 'Abgelehnte Zeilen',
  brokenRows: 'Verletzte Regeln',
  line: 'Zeile',
  downloadMarked: 'Markierte Datei herunterladen',
  marked: 'markiert',
  importAnother: 'Weitere Datei importieren',
  show: 'Datensätze anzeigen',
  fileChanged: 'Die Datei wurde seit der Auswahl geändert. Wählen Sie sie erneut.',
  interrupted:
    'Die Verbindung ist abgebrochen. Entweder wurden alle Zeilen gespeichert oder keine. Ein neuer Import speichert sie nicht doppelt.',
  storedEarlier:
    'Ihr früherer Import wurde gespeichert, obwohl die Antwort verloren ging. Dieser weicht davon ab und wurde nicht importiert. Sehen Sie in der Tabelle nach, bevor Sie ihn importieren.',
};

/** The words of import and export. Ask for them while rendering. */
export const words = () => (t.language === 'de' ? de : en);
