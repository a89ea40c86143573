{{- if .Values.postgres.cloudNativePG.enabled }}
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata:
  name: {{ include "keelson.name" . }}-db
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "keelson.labels" . | nindent 4 }}
  annotations:
    {{- /* Deleting a Cluster deletes its volumes, and the history with them. */}}
    helm.sh/resource-policy: keep
spec: {{- toYaml .Values.postgres.cloudNativePG.spec | nindent 2 }}
{{- end }}
