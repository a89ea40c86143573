/**
 * Where the API server does not do what its OpenAPI says. Fields are named `group.version.Type.field`. The
 * differential test against a real server is what finds these.
 */

import { memoised } from '../../../objects/collections.js';
import { getOwn } from '../../../objects/data.js';
import { resolveSchema } from '../../../openapi/built-in.js';

type FieldsByType = Readonly<Record<string, readonly string[]>>;

/** Marked as required, but the server takes an object without them. */
const OPTIONAL: FieldsByType = {
  'apiextensions.v1.CustomResourceDefinitionVersion': ['served', 'storage'],
  'apiextensions.v1.WebhookConversion': ['conversionReviewVersions'],
  'apps.v1.ControllerRevision': ['revision'],
  'batch.v1.PodFailurePolicy': ['rules'],
  'batch.v1.PodFailurePolicyOnPodConditionsPattern': ['status'],
  'core.v1.Event': ['involvedObject'],
  'core.v1.HTTPHeader': ['value'],
  'core.v1.ISCSIPersistentVolumeSource': ['lun'],
  'core.v1.ISCSIVolumeSource': ['lun'],
  'core.v1.LimitRangeSpec': ['limits'],
  'core.v1.PreferredSchedulingTerm': ['preference'],
  'core.v1.ScaleIOPersistentVolumeSource': ['secretRef'],
  'core.v1.ScaleIOVolumeSource': ['secretRef'],
  'core.v1.SleepAction': ['seconds'],
  'core.v1.Sysctl': ['value'],
  'discovery.v1.EndpointSlice': ['endpoints'],
  'rbac.v1.RoleRef': ['apiGroup'],
  'scheduling.v1.PriorityClass': ['value'],
  'storage.v1.CSIDriver': ['spec'],
  'storage.v1.CSINode': ['spec'],
  'storage.v1.CSINodeSpec': ['drivers'],
  'storage.v1.TokenRequest': ['audience'],
};

/** Not marked as required, but the server refuses an object without them. */
const REQUIRED: FieldsByType = {
  'apps.v1.DaemonSet': ['spec'],
  'apps.v1.Deployment': ['spec'],
  'apps.v1.ReplicaSet': ['spec'],
  'apps.v1.ReplicaSetSpec': ['template'],
  'apps.v1.StatefulSet': ['spec'],
  'autoscaling.v1.HorizontalPodAutoscaler': ['spec'],
  'autoscaling.v2.HorizontalPodAutoscaler': ['spec'],
  'batch.v1.CronJob': ['spec'],
  'batch.v1.Job': ['spec'],
  'batch.v1.JobTemplateSpec': ['spec'],
  'core.v1.ConfigMapEnvSource': ['name'],
  'core.v1.ConfigMapKeySelector': ['name'],
  'core.v1.ConfigMapProjection': ['name'],
  'core.v1.ConfigMapVolumeSource': ['name'],
  'core.v1.Container': ['image'],
  'core.v1.EphemeralVolumeSource': ['volumeClaimTemplate'],
  'core.v1.PersistentVolume': ['spec'],
  'core.v1.PersistentVolumeClaim': ['spec'],
  'core.v1.PersistentVolumeClaimSpec': ['accessModes'],
  'core.v1.PersistentVolumeSpec': ['accessModes'],
  'core.v1.Pod': ['spec'],
  'core.v1.PodTemplateSpec': ['spec'],
  'core.v1.SecretEnvSource': ['name'],
  'core.v1.SecretKeySelector': ['name'],
  'core.v1.SecretProjection': ['name'],
  'core.v1.SecretVolumeSource': ['secretName'],
  'core.v1.Service': ['spec'],
  'core.v1.VolumeNodeAffinity': ['required'],
  'networking.v1.Ingress': ['spec'],
};

/** Only the types in these matter: the server drops them without a feature gate, or does not look into them. */
const IGNORED: FieldsByType = {
  'batch.v1.JobTemplateSpec': ['metadata'],
  'core.v1.Container': ['restartPolicyRules'],
  'core.v1.EnvVarSource': ['fileKeyRef'],
  'core.v1.Lifecycle': ['stopSignal'],
  'core.v1.PodTemplateSpec': ['metadata'],
  'core.v1.Volume': ['image'],
  'core.v1.VolumeProjection': ['clusterTrustBundle', 'podCertificate'],
  'meta.v1.ObjectMeta': ['managedFields'],
};

export const requiredFields = memoised((type: string): readonly string[] => {
  const { required = [] } = resolveSchema({ $ref: type });
  const optional = getOwn(OPTIONAL, type) ?? [];
  return [...required.filter((field) => !optional.includes(field)), ...(getOwn(REQUIRED, type) ?? [])];
});

/** The fields whose values the server does not validate, such as the status of an object that is applied. */
export const ignoredFields = memoised((type: string): readonly string[] => {
  const isObject = resolveSchema({ $ref: type }).properties?.metadata !== undefined;
  return [...(getOwn(IGNORED, type) ?? []), ...(isObject ? ['status'] : [])];
});
