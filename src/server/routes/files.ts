import { Readable } from 'node:stream';
import type { FILE_ROUTES } from '../../core/api/routes/files.ts';
import { refusal } from '../../core/errors.ts';
import { entityNamed } from '../../engine/context.ts';
import { openFile, storeUpload } from '../../engine/files/storage.ts';
import { ByteAllowance, MEGABYTE } from '../http/byte-allowance.ts';
import { callerOf } from '../http/caller.ts';
import { startDownload } from '../http/download.ts';
import type { Handlers } from '../http/handlers.ts';
import { keyedRequest } from '../http/idempotency.ts';

/** Uploads wait on disk until they are complete. */
const uploads = new ByteAllowance(512 * MEGABYTE, (m) => m.limits.uploads);

export const FILE_HANDLERS: Handlers<typeof FILE_ROUTES> = {
  async 'POST /api/files'(call, input) {
    const { raw, body, headers } = call.request;
    if (body !== raw) throw refusal('BAD_REQUEST', (m) => m.requests.sendBytes);
    const caller = callerOf(call.request);
    const largest = call.app.model.limits.MAX_UPLOAD_MB * MEGABYTE;
    uploads.take(
      caller.key,
      Math.min(Number(headers['content-length'] ?? largest), largest),
      call.reply,
    );
    return storeUpload(call.context, {
      caller,
      keyed: keyedRequest(call),
      entity: entityNamed(call.app, input.query.entity),
      field: input.query.field,
      name: input.query.name,
      size: Number(headers['content-length'] ?? 0),
      // A refusal must leave the connection open for its answer.
      content: raw.iterator({ destroyOnReturn: false }),
    });
  },
  async 'GET /api/files/:id'(call, input) {
    const { file, content } = await openFile(call.context, input.params.id);
    // A download holds about a megabyte of its file at a time.
    startDownload(call, file, { inline: input.query.inline, held: Math.min(file.size, MEGABYTE) });
    return Readable.from(content, { objectMode: false });
  },
};
