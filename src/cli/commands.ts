import type { Command } from './command.ts';

export interface CommandEntry {
  /** One word, or two as in `user add`. */
  name: string;
  summary: string;
  /** A command is loaded when it is run, so that `check` does not wait for a web server. */
  load(): Promise<{ command: Command }>;
}

export const COMMANDS: CommandEntry[] = [
  {
    name: 'init',
    summary: 'Start an application, blank or from an example',
    load: () => import('./init.ts'),
  },
  {
    name: 'check',
    summary: 'Report every fault in a specification',
    load: () => import('./check.ts'),
  },
  { name: 'test', summary: 'Run the scenarios', load: () => import('./test.ts') },
  {
    name: 'dev',
    summary: 'Run on this machine with demo people, reloading on save',
    load: () => import('./dev.ts'),
  },
  { name: 'serve', summary: 'Run in production', load: () => import('./serve.ts') },
  { name: 'user add', summary: 'Add a person', load: () => import('./user-add.ts') },
  {
    name: 'user link',
    summary: 'Make a link with which a person sets their password',
    load: () => import('./user-link.ts'),
  },
];
