/** The package's root export: the public API of cdk8s 2, with the same output. */
export { ApiObject, type ApiObjectProps, type GroupVersionKind } from './api-object.js';
export { App, type AppProps } from './app.js';
export { Chart, type ChartProps } from './chart.js';
export { Cron, type CronOptions } from './cron.js';
export { DependencyGraph, DependencyVertex } from './dependency-graph.js';
export { Duration, type TimeConversionOptions } from './duration.js';
export { Helm, type HelmProps } from './helm.js';
export { Include, type IncludeProps } from './include.js';
export { JsonPatch } from './json-patch.js';
export { type IAnyProducer, Lazy } from './lazy.js';
export {
  type ApiObjectMetadata,
  ApiObjectMetadataDefinition,
  type ApiObjectMetadataDefinitionOptions,
  type OwnerReference,
} from './metadata.js';
export { type NameOptions, Names } from './names.js';
export { YamlOutputType } from './output-type.js';
export {
  ImplicitTokenResolver,
  type IResolver,
  LazyResolver,
  NumberStringUnionResolver,
  ResolutionContext,
  resolve,
} from './resolve.js';
export { Size, type SizeConversionOptions, SizeRoundingBehavior } from './size.js';
export { Testing } from './testing.js';
export { Yaml } from './yaml.js';
