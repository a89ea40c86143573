import { TypeGenerator } from 'json2jsii';

/** `HttpRoute` for `HTTPRoute`. */
export function typeName(name: string): string {
  return TypeGenerator.normalizeTypeName(name);
}

/** `V1Beta1` for `v1beta1`. */
export function versionSuffix(version: string): string {
  return typeName(version.replace(/(\d)([a-z])/g, (_match, digit, letter) => digit + letter.toUpperCase()));
}

/** cdk8s's name for a built-in type: `Deployment`, but `HorizontalPodAutoscalerV2`. */
export function coreTypeName(name: string, version: string): string {
  return typeName(version === 'v1' ? name : name + versionSuffix(version));
}
