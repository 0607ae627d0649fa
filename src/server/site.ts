import type { DevState } from '../core/api/application.ts';
import type { App } from '../engine/context.ts';

export type Environment = Readonly<Record<string, string | undefined>>;

/** What one server process serves. Under `dev`, a save replaces `app`. */
export interface Site {
  app: App;
  /** The specification's folder, where `code` calls find their modules. */
  readonly folder: string;
  readonly env: Environment;
  /** Present under `dev` alone. */
  readonly dev?: Omit<DevState, 'people'> & {
    /** Counts the saves, so that browsers know to reload. */
    generation: number;
    /** Settles once a save has been taken up. */
    ready: Promise<void>;
  };
}
