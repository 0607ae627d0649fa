import { gzipSync } from 'node:zlib';
import type { Application } from '../../core/api/application.ts';
import type { OwnModule } from '../../core/model/own-modules.ts';

export const BUNDLE_PATH = '/_/own/';

type Addresses = NonNullable<Application['modules']>;

/** The author's components and widgets as browsers load them. Each name holds the hash of its content. */
export class Bundles {
  private readonly gzipped = new Map<string, Buffer>();

  constructor(
    private readonly files: Map<string, Uint8Array>,
    private readonly addresses: Addresses,
  ) {}

  addressesOf(modules: OwnModule[]): Addresses {
    const wanted = Object.entries(this.addresses).filter(([path]) =>
      modules.some((it) => it.path === path),
    );
    return Object.fromEntries(wanted);
  }

  content(name: string, asGzip: boolean): Buffer | undefined {
    const bytes = this.files.get(name);
    if (!bytes || !asGzip) return bytes && Buffer.from(bytes);
    if (!this.gzipped.has(name)) this.gzipped.set(name, gzipSync(bytes));
    return this.gzipped.get(name);
  }
}
