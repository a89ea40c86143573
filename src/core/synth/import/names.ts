import { TypeGenerator } from 'json2jsii';

/** `HttpRoute` for `HTTPRoute`. */
export function typeName(name: string): string {
  return TypeGenerator.normalizeTypeName(name);
}

/** `WidgetV1Beta1`. Normalised as a whole, as cdk8s does, which gives `ServiceCidrv1` for `ServiceCIDR`. */
export function versionedTypeName(name: string, version: string): string {
  const suffix = version.replace(/(?<=^|\d)[a-z]/g, (letter) => letter.toUpperCase());
  return typeName(name + suffix);
}

/** cdk8s's name for a built-in type: `Deployment`, but `HorizontalPodAutoscalerV2`. */
export function coreTypeName(name: string, version: string): string {
  return version === 'v1' ? typeName(name) : versionedTypeName(name, version);
}
