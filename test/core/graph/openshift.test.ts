import { expect, test } from 'vitest';
import { edgesOf, errorsOf, graphOf, make } from './fixtures.js';

const tag = (name: string, namespace?: string) => ({ kind: 'ImageStreamTag', name, namespace });

test("OpenShift's kinds are linked with no rules of the user's", async () => {
  const graph = graphOf([
    make('ServiceAccount', 'shop/runner'),
    make('Secret', 'shop/git'),
    make('ImageStream.image.openshift.io', 'shop/web'),
    make('ImageStream.image.openshift.io', 'prod/web', {
      spec: { tags: [{ from: tag('web:tested', 'shop') }, { from: tag('stable') }] },
    }),
    make('BuildConfig.build.openshift.io', 'shop/web', {
      spec: {
        source: { sourceSecret: { name: 'git' } },
        strategy: { sourceStrategy: { from: tag('nodejs:20', 'openshift') } },
        output: { to: tag('web:latest') },
      },
    }),
    make('DeploymentConfig.apps.openshift.io', 'shop/web', {
      spec: { triggers: [{ type: 'ImageChange', imageChangeParams: { from: tag('web:latest') } }] },
    }),
    make('SecurityContextConstraints.security.openshift.io', 'shop/strict', {
      users: ['alice', 'system:serviceaccount:shop:runner'],
    }),
  ]);
  expect(edgesOf(graph)).toMatchInlineSnapshot(`
    [
      "/SecurityContextConstraints/strict SCC_BINDS shop/ServiceAccount/runner",
      "prod/ImageStream/web TAGGED_FROM shop/ImageStream/web",
      "shop/BuildConfig/web BUILDS_FROM openshift/ImageStream/nodejs",
      "shop/BuildConfig/web BUILDS_TO shop/ImageStream/web",
      "shop/BuildConfig/web USES_SECRET shop/Secret/git",
      "shop/DeploymentConfig/web TRIGGERS_FROM shop/ImageStream/web",
    ]
  `);
  expect(await errorsOf(graph)).toEqual([]);
});
