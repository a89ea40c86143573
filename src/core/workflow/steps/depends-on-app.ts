import { pollUntil } from '../../cluster/poll.js';
import { healthOf } from '../../health/rules.js';
import type { Field } from '../../oam/application/field.js';
import { OAM_GROUP } from '../../oam/application/model.js';
import { stringAt } from '../../objects/data.js';
import { WorkError } from '../../objects/errors.js';
import { objectsIn } from '../../objects/manifests.js';
import { HOME_CLUSTER } from '../../objects/resource.js';
import { readOneDocument } from '../../objects/yaml/read.js';
import type { Action, StepRun } from '../action.js';

const APPLICATION = { apiVersion: `${OAM_GROUP}/v1beta1`, kind: 'Application' };

interface App {
  name: string;
  namespace: string;
}

/** The other app may be one that Keelson ships, or one that a KubeVela controller runs. */
export function dependsOnApp(properties: Field): Action {
  properties.withKeys(['name', 'namespace']);
  const app = {
    name: properties.get('name').requiredText(),
    namespace: properties.get('namespace').requiredText(),
  };
  return {
    isOpenEnded: true,
    lateResources: [{ names: [`${APPLICATION.kind}/${app.name}`] }],
    async perform(run) {
      await installIfAbsent(app, run);
      await waitUntilRunning(app, run);
      return undefined;
    },
  };
}

async function waitUntilRunning(app: App, run: StepRun): Promise<void> {
  if (await isRunning(app, run)) return;
  const what = `app ${app.namespace}/${app.name} to be running`;
  run.note(`Waiting for ${what}.`);
  const waitLimitMs = run.waitLimitMs();
  if (await pollUntil(() => isRunning(app, run), waitLimitMs, run.signal)) return;
  throw new WorkError(`Waited ${waitLimitMs / 1000} s for ${what}.`, {
    code: 'up/timeout',
    next: "Check the step's name and namespace properties, or allow it a longer timeout.",
  });
}

async function isRunning(app: App, run: StepRun): Promise<boolean> {
  const home = await run.cluster(HOME_CLUSTER);
  const application = await home.get({ ...APPLICATION, ...app });
  if (application) return healthOf(application).state === 'healthy';
  return (await run.healthOfApp(app)) === 'healthy';
}

/**
 * A ConfigMap with the app's name may hold its Application. Once applied, that must be applied on every run, or it
 * would be pruned.
 */
async function installIfAbsent(app: App, run: StepRun): Promise<void> {
  const home = await run.cluster(HOME_CLUSTER);
  const live = await home.get({ ...APPLICATION, ...app });
  const isInstalledByOthers = live ? !run.owns(live) : (await run.healthOfApp(app)) !== 'absent';
  if (isInstalledByOthers) return;
  const configMapId = `${app.namespace}/ConfigMap/${app.name}`;
  const configMap = await home.get({ apiVersion: 'v1', kind: 'ConfigMap', ...app });
  const text = stringAt(configMap, ['data', 'application']);
  const document = text ? readOneDocument(text, configMapId) : undefined;
  if (!document) return;
  if (!(await home.discover()).find(APPLICATION)) {
    throw new WorkError(
      `The Application in ${configMapId} needs a KubeVela controller, and the cluster has none.`,
      {
        code: 'workflow/no-controller',
        next: 'Save it to a file, and ship it first with `keelson up -f FILE`.',
      },
    );
  }
  const resources = objectsIn([document]).map(({ object, origin }) => {
    const metadata = { namespace: app.namespace, ...object.metadata };
    return { source: { object: { ...object, metadata }, origin } };
  });
  await run.apply({ resources, healthChecks: [] });
}
