import { App } from './app.js';
import { pageElement } from './controls/dom.js';
import { bindControls } from './controls/keys.js';
import { follow } from './live.js';

/** Follows the system's theme, until the button says otherwise. */
function bindTheme(onChange: () => void): void {
  const system = matchMedia('(prefers-color-scheme: dark)');
  const setDark = (isDark?: boolean): void => {
    document.documentElement.classList.toggle('dark', isDark);
    onChange();
  };
  system.onchange = () => setDark(system.matches);
  pageElement('button', 'theme').onclick = () => setDark();
  setDark(system.matches);
}

function askForToken(wasRefused: boolean): Promise<string> {
  const dialog = pageElement('dialog', 'login');
  const input = pageElement('input', 'token');
  pageElement('p', 'refused').hidden = !wasRefused;
  input.value = '';
  dialog.showModal();
  return new Promise((typed) => {
    dialog.onclose = () => typed(input.validity.valid ? input.value : '');
  });
}

function onConnection(isLive: boolean, reason = ''): void {
  Object.assign(pageElement('span', 'connection'), {
    textContent: isLive ? 'Live' : 'Offline, retrying',
    className: isLive ? 'routing' : 'error',
    title: reason,
  });
}

const app = new App();
bindControls(app);
bindTheme(() => app.canvas.restyle());

const saved = pageElement('script', 'data').text;
if (saved === '') follow({ onData: (data) => app.show(data), onConnection, askForToken });
else app.show(JSON.parse(saved));
