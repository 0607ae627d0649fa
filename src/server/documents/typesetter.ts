import { type ChildProcess, fork } from 'node:child_process';
import { join, resolve } from 'node:path';
import { refusal } from '../../core/errors.ts';
import { packagePath } from '../../package.ts';
import { BACKGROUND, type Caller } from '../../store/database.ts';
import { FairShare } from '../../store/fair-share.ts';

// Typst is native code that cannot be interrupted, not even by ending its thread. So it runs in
// processes of its own, which are killed when they pass a limit. They start with the first document
// and end when they have been idle for a while.

export const RENDER_LIMITS = { seconds: 20, memoryMb: 1024, fileMb: 32 };
const AT_ONCE = 2;
const IDLE_MS = 300_000;

export interface TypstJob {
  /** All that Typst can read, by path. */
  files: Map<string, string | Uint8Array>;
  main: string;
  /** The PDF's time of creation, in seconds since 1970. */
  seconds: number;
}

export interface TypstFault {
  message: string;
  file: string;
  line: number;
  column: number;
}

export interface Pdf {
  bytes: Uint8Array;
  pages: number;
}

/** `missing` are characters that no font has. */
export type TypstResult = Pdf | { faults: TypstFault[] } | { missing: string[] };

export class Typesetter {
  private readonly turns = new FairShare(AT_ONCE);
  /** The processes that are waiting for work, each with the timer that ends it. */
  private readonly idle = new Map<ChildProcess, NodeJS.Timeout>();

  constructor(
    private readonly folder: string,
    private readonly limits = RENDER_LIMITS,
  ) {}

  run(job: TypstJob, caller: Caller = BACKGROUND): Promise<TypstResult> {
    return this.turns.run(caller, async () => {
      const child = this.takeIdle() ?? (await this.start());
      child.send(job);
      const result = (await this.answerOf(child)) as TypstResult;
      this.rest(child);
      const { fileMb } = this.limits;
      if ('bytes' in result && result.bytes.length > fileMb * 1024 * 1024)
        throw refusal('TOO_LARGE', (m) => m.documents.tooLarge(fileMb));
      return result;
    });
  }

  private async start(): Promise<ChildProcess> {
    const settings = [String(this.limits.memoryMb), join(resolve(this.folder), 'fonts')];
    const child = fork(packagePath('dist/bundle/typst-process.js'), settings, {
      serialization: 'advanced',
      // It has no use for the server's secrets, nor for its proxy.
      env: {},
      execArgv: [],
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    child.on('error', () => child.kill('SIGKILL')).on('exit', () => this.wake(child));
    // A process at rest must not keep a command from ending. While it works, the deadline does.
    child.unref();
    child.channel?.unref();
    await this.answerOf(child, RENDER_LIMITS.seconds);
    return child;
  }

  private answerOf(child: ChildProcess, seconds = this.limits.seconds): Promise<unknown> {
    const { memoryMb } = this.limits;
    return new Promise((answer, reject) => {
      const deadline = setTimeout(() => {
        reject(refusal('TOO_LARGE', (m) => m.documents.tooSlow(seconds)));
        child.kill('SIGKILL');
      }, seconds * 1000);
      function ended(code: number | null, signal: string | null): void {
        clearTimeout(deadline);
        // Its guard kills it for growing too large, and Typst aborts if it is refused memory.
        if (signal === 'SIGKILL' || signal === 'SIGABRT')
          reject(refusal('TOO_LARGE', (m) => m.documents.outOfMemory(memoryMb)));
        else reject(new Error(`Typst's process ended with ${signal ?? code}`));
      }
      child.once('exit', ended).once('message', (message) => {
        clearTimeout(deadline);
        child.off('exit', ended);
        answer(message);
      });
    });
  }

  private rest(child: ChildProcess): void {
    const retire = () => this.wake(child).kill();
    this.idle.set(child, setTimeout(retire, IDLE_MS).unref());
  }

  private wake(child: ChildProcess): ChildProcess {
    clearTimeout(this.idle.get(child));
    this.idle.delete(child);
    return child;
  }

  /** The one that worked last, so that a second one is left to retire. */
  private takeIdle(): ChildProcess | undefined {
    const child = [...this.idle.keys()].at(-1);
    return child && this.wake(child);
  }
}

const byFolder = new Map<string, Typesetter>();

/** The typesetter for an application's folder, whose `fonts` it uses. */
export function typesetterFor(folder: string): Typesetter {
  const typesetter = byFolder.get(folder) ?? new Typesetter(folder);
  byFolder.set(folder, typesetter);
  return typesetter;
}
