import { DatabaseFault, type Reader } from '../../store/database.ts';
import { pagesOf } from '../../store/migration/pages.ts';
import { readMeta, storedLayout } from '../../store/schema/install.ts';
import { fileChunksTable } from '../../store/tables/files.ts';
import { writeArchive } from './archive.ts';
import { type Contents, type Header, portableTables, type Section } from './tables.ts';

const ROWS_PER_PAGE = 200;
const CHUNKS_PER_PAGE = 8;

/** Writes all that `reader` sees, which must be a snapshot or a transaction. */
export async function writeBackup(
  reader: Reader,
  file: string,
  { withBytes = true } = {},
): Promise<Contents> {
  const found = await readMeta(reader);
  if (!found) throw new DatabaseFault('This database holds no application to back up.');
  // Which functions are installed is a fact about this server, not about the application.
  const { functions: _, ...meta } = found;
  const tables = portableTables(storedLayout(meta), Number(meta.format), reader.dialect);
  const contents: Contents = { createdAt: new Date().toISOString(), records: 0, files: 0 };

  async function* entries(): AsyncGenerator<Header | Section | unknown[]> {
    yield { createdAt: contents.createdAt, meta };
    for (const { name, key, columns, holds } of tables) {
      yield { table: name, columns: columns.map((column) => column.name) };
      const isBytes = name === fileChunksTable.name;
      if (isBytes && !withBytes) continue;
      const size = isBytes ? CHUNKS_PER_PAGE : ROWS_PER_PAGE;
      const scan = { table: `"${name}"`, key, columns: columns.map(({ sql }) => sql), size };
      for await (const page of pagesOf(reader, scan)) {
        if (holds) contents[holds] += page.length;
        for (const cells of page) yield columns.map(({ toJson }, index) => toJson(cells[index]));
      }
    }
  }
  await writeArchive(file, entries());
  return contents;
}
