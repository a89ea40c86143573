import { pageElement } from './dom.js';

const THEME_KEY = 'keelson-theme';

/** Follows the system's theme until the button says otherwise, and remembers what the button said. */
export function bindTheme(onChange: () => void): void {
  const system = matchMedia('(prefers-color-scheme: dark)');
  const storage = storageIfAllowed();
  let chosen = storage?.getItem(THEME_KEY);
  const isDark = (): boolean => (chosen ? chosen === 'dark' : system.matches);
  const apply = (): void => {
    document.documentElement.classList.toggle('dark', isDark());
    onChange();
  };
  system.onchange = apply;
  pageElement('button', 'theme').onclick = () => {
    chosen = isDark() ? 'light' : 'dark';
    storage?.setItem(THEME_KEY, chosen);
    apply();
  };
  apply();
}

/** CI servers show a saved page in a sandbox, where even looking at the storage throws. */
function storageIfAllowed(): Storage | undefined {
  try {
    return localStorage;
  } catch {
    return undefined;
  }
}
