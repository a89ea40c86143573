import type { SavedPage } from '../core/inspect/page.js';
import type { PageData } from '../core/inspect/page-data.js';
import { App } from './app.js';
import { pageElement } from './controls/dom.js';
import { bindControls } from './controls/keys.js';
import { bindTheme } from './controls/theme.js';
import { follow } from './live.js';
import { environmentIn } from './state/place.js';
import { describeTime } from './words.js';

/** The form is no dialog, since Escape would close one and the page has nothing to show without the token. */
function askForToken(wasRefused: boolean): Promise<string> {
  const form = pageElement('form', 'login');
  const input = pageElement('input', 'token');
  pageElement('p', 'refused').hidden = !wasRefused;
  form.reset();
  form.hidden = false;
  input.focus();
  return new Promise((typed) => {
    form.onsubmit = (event) => {
      event.preventDefault();
      form.hidden = true;
      typed(input.value.trim());
    };
  });
}

function showConnection(textContent: string, className: string, title = ''): void {
  Object.assign(pageElement('span', 'connection'), { textContent, className, title });
}

function onData(data: PageData, isFollowing: boolean): void {
  app.show(data);
  if (data.staleSince) showConnection(`Stale since ${describeTime(new Date(data.staleSince))}`, 'warning');
  else if (isFollowing) showConnection('Live', 'routing');
}

function onOffline(since: Date, reason: string): void {
  showConnection(`Offline since ${describeTime(since)}, retrying`, 'error', reason);
}

function showSaved({ graphs, ...opening }: SavedPage): void {
  const wanted = environmentIn(location.search);
  const data = graphs.find(({ environments }) => environments?.current === wanted) ?? graphs[0];
  if (data) app.show(data, opening);
}

const app = new App();
bindControls(app);
bindTheme(() => app.canvas.restyle());

const saved = pageElement('script', 'data').text;
if (saved === '') follow({ onData, onOffline, askForToken });
else showSaved(JSON.parse(saved));
