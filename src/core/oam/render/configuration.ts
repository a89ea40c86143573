import type { KubeObject, SourcedObject } from '../../objects/object.js';
import type { Application } from '../application/model.js';
import { defaultHealthScope, scopesOf, V1ALPHA2 } from '../application/v1alpha2.js';
import type { RenderedComponent } from './types.js';

/** What the v1alpha2 controller made of an Application: Components, an ApplicationConfiguration and its scope. */
export function toConfiguration(
  application: Application,
  rendered: readonly RenderedComponent[],
): SourcedObject[] {
  const { name, namespace } = application;
  function wrap(kind: string, objectName: string, spec: unknown): KubeObject {
    const metadata = { name: objectName, namespace, labels: { 'application.oam.dev': name } };
    return { apiVersion: V1ALPHA2, kind, metadata, spec };
  }

  const components = rendered.map(({ placement: { component }, objects }) => {
    const workload = objects.find(({ outputKey }) => outputKey === undefined)?.object;
    const traits = objects
      .filter(({ object }) => object !== workload)
      .map(({ object }) => ({ trait: object }));
    const scopes = Object.entries(scopesOf(component, application)).map(([resource, scope]) => ({
      scopeRef: { apiVersion: V1ALPHA2, kind: scopeKind(resource), name: scope },
    }));
    return {
      sourced: { object: wrap('Component', component.name, { workload }), origin: component.locate() },
      entry: { componentName: component.name, traits, scopes },
    };
  });
  const wholeApp = [
    wrap('ApplicationConfiguration', name, { components: components.map(({ entry }) => entry) }),
    ...defaultHealthScope(application),
  ];
  return [
    ...components.map(({ sourced }) => sourced),
    ...wholeApp.map((object) => ({ object, origin: application.locate() })),
  ];
}

/** `HealthScope` for `healthscopes.core.oam.dev`. */
function scopeKind(resource: string): string {
  const stem = resource.replace(/(scopes)?(\..*)?$/s, '');
  return `${stem.charAt(0).toUpperCase()}${stem.slice(1)}Scope`;
}
