import type { Application } from '../../core/api/application.ts';
import { screenAt } from '../../core/model/routes.ts';
import { Navigation } from '../shell/shell.tsx';
import { TableScreen } from './declared-screen.tsx';

/** Fetches the side bar and a table before anything is drawn, which saves drawing the page twice. */
export function preloadFirstPage(app: Application | undefined): Promise<unknown> {
  const screen = screenAt(app?.screens ?? [], location.pathname)?.screen;
  const isTable = screen ? 'filters' in screen : /^\/_\/records\/\w+$/.test(location.pathname);
  return Promise.allSettled([
    app?.me && !screen?.plain && Navigation.preload(),
    app && isTable && TableScreen.preload(),
  ]);
}
