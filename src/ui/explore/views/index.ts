import { layoutOf } from '../state/layout.js';
import type { State } from '../state/state.js';
import { cached } from './cache.js';
import { detailView } from './detail.js';
import { findingsView } from './findings.js';
import { helpView } from './help.js';
import { impactView } from './impact.js';
import { noticesView } from './notices.js';
import { cyclesView, environmentsView, typesView, unusedView } from './reports.js';
import { searchView } from './search.js';
import { trafficView } from './traffic.js';
import { treeView } from './tree.js';
import type { View } from './view.js';
import { yamlView } from './yaml.js';

/** The view that has the keyboard focus. */
export function focusedView(state: State): View {
  const { catalog, hiddenTypes } = state;
  const { screen } = state.page;
  const { columns } = layoutOf(state).focused;
  switch (screen.name) {
    case 'tree':
      return treeView(state);
    case 'object':
      return detailView(state, screen.id);
    case 'search':
      return cached(catalog, screen, () => searchView(catalog, screen.query));
    case 'impact':
      return cached(catalog, [screen, ...hiddenTypes], () => impactView(state, screen));
    case 'yaml':
      return cached(catalog, [screen, columns], () => yamlView(catalog, screen.id, columns));
    case 'findings':
      return findingsView(state);
    case 'traffic':
      return cached(catalog, screen, () => trafficView(catalog, screen.id));
    case 'environments':
      return environmentsView(state);
    case 'unused':
      return unusedView(catalog);
    case 'cycles':
      return cached(catalog, screen, () => cyclesView(catalog));
    case 'types':
      return typesView(state);
    case 'notices':
      return noticesView(state.status);
    case 'help':
      return helpView(columns);
  }
}
