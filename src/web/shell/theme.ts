import { COLORS } from '../../core/model/names.ts';

const KEY = 'ninefold.theme';

export const THEMES = ['system', 'light', 'dark'] as const;
export type Theme = (typeof THEMES)[number];

export function currentTheme(): Theme {
  return THEMES.find((theme) => theme === document.documentElement.dataset.theme) ?? 'system';
}

export function applyStoredTheme(): void {
  try {
    document.documentElement.dataset.theme = localStorage.getItem(KEY) ?? 'system';
  } catch {
    // Storage can be switched off; the system's theme applies then.
  }
}

export function chooseTheme(theme: Theme): void {
  document.documentElement.dataset.theme = theme;
  try {
    localStorage.setItem(KEY, theme);
  } catch {
    // The choice then lasts until the page is closed.
  }
}

/** The style sheet takes only the hue from this, so any colour keeps its contrast. */
export function applyBrand(color: string | undefined): void {
  const named = COLORS.some((name) => name === color);
  document.documentElement.style.setProperty('--brand', named ? `var(--${color})` : (color ?? ''));
}
