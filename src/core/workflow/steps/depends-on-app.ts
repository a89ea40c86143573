import { healthOf } from '../../health/rules.js';
import { type App, describeApp, isOwnedBy } from '../../ledger/app.js';
import { Ledger } from '../../ledger/ledger.js';
import type { Session } from '../../ledger/session.js';
import type { Field } from '../../oam/application/field.js';
import { stringAt } from '../../objects/data.js';
import { WorkError } from '../../objects/errors.js';
import { objectsIn } from '../../objects/manifests.js';
import { readOneDocument } from '../../objects/yaml/read.js';
import { status } from '../../release/status.js';
import type { Action, StepRun } from '../action.js';
import { APPLICATION, waitFor } from './waits.js';

/** The other app may be one that Keelson ships, or one that a KubeVela controller runs. */
export function dependsOnApp(properties: Field): Action {
  properties.withKeys(['name', 'namespace']);
  const app = {
    name: properties.get('name').requiredText(),
    namespace: properties.get('namespace').requiredText(),
  };
  return {
    isOpenEnded: true,
    guesses: [{ names: [`${APPLICATION.kind}/${app.name}`] }],
    async perform(run) {
      await installIfAbsent(app, run);
      await waitFor(`app ${describeApp(app)} to be running`, run, () => isRunning({ ...run.session, app }));
      return undefined;
    },
  };
}

async function isRunning(other: Session): Promise<boolean> {
  const application = await other.clusters.home.get({ ...APPLICATION, ...other.app });
  if (application) return healthOf(application).state === 'healthy';
  return (await Ledger.open(other)).exists && (await status(other)).healthy;
}

/** A ConfigMap of the app's name may hold its Application. Once applied, that has to be on every run, or it is pruned. */
async function installIfAbsent(app: App, run: StepRun): Promise<void> {
  const { session } = run;
  const { home } = session.clusters;
  const live = await home.get({ ...APPLICATION, ...app });
  const isInstalledByOthers = live
    ? !isOwnedBy(live, session.app)
    : (await Ledger.open({ ...session, app })).exists;
  if (isInstalledByOthers) return;
  const holder = `${app.namespace}/ConfigMap/${app.name}`;
  const configMap = await home.get({ apiVersion: 'v1', kind: 'ConfigMap', ...app });
  const text = stringAt(configMap, ['data', 'application']);
  const document = text ? readOneDocument(text, holder) : undefined;
  if (!document) return;
  if (!(await home.discover()).find(APPLICATION)) {
    throw new WorkError(
      `The Application in ${holder} needs a KubeVela controller, and the cluster has none.`,
      {
        code: 'workflow/no-controller',
        next: 'Save it to a file, and ship it first with `keelson up -f FILE`.',
      },
    );
  }
  const objects = objectsIn([document]).map(({ object, origin }) => {
    const metadata = { namespace: app.namespace, ...object.metadata };
    return { source: { object: { ...object, metadata }, origin } };
  });
  await run.apply({ objects, checks: [] });
}
