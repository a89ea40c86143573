{{/* Short enough for its longest suffix within the 50 characters that CloudNativePG allows. */}}
{{- define "keelson.name" -}}
{{- $name := ternary .Release.Name (printf "%s-keelson" .Release.Name) (contains "keelson" .Release.Name) -}}
{{- if gt (len $name) 47 -}}
{{- printf "%s-%s" (trunc 38 $name) (sha256sum $name | trunc 8) -}}
{{- else -}}
{{- $name -}}
{{- end -}}
{{- end }}

{{/* Releases of one name in two namespaces must not share a cluster-scoped object. */}}
{{- define "keelson.clusterScopedName" -}}
{{ include "keelson.name" . }}:{{ .Release.Namespace }}
{{- end }}

{{- define "keelson.selector" -}}
app.kubernetes.io/name: keelson
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "keelson.labels" -}}
{{ include "keelson.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- define "keelson.tokenSecret" -}}
{{ .Values.auth.existingSecret | default (printf "%s-token" (include "keelson.name" .)) }}
{{- end }}

{{/* Empty when history is kept in memory. CloudNativePG writes CLUSTER-app. */}}
{{- define "keelson.postgresSecret" -}}
{{- if .Values.postgres.cloudNativePG.enabled -}}
{{ include "keelson.name" . }}-db-app
{{- else -}}
{{ .Values.postgres.existingSecret }}
{{- end -}}
{{- end }}

{{/* Empty when the Ingress has no TLS. */}}
{{- define "keelson.tlsSecret" -}}
{{- if .Values.ingress.tlsSecret -}}
{{ .Values.ingress.tlsSecret }}
{{- else if .Values.certManager.enabled -}}
{{ include "keelson.name" . }}-tls
{{- end -}}
{{- end }}

{{/* The names by which a server with no token may be reached, besides localhost and addresses. */}}
{{- define "keelson.hosts" -}}
{{- $service := include "keelson.name" . -}}
{{- $qualified := printf "%s.%s" $service .Release.Namespace -}}
{{- $hosts := list $service $qualified (printf "%s.svc" $qualified) (printf "%s.svc.cluster.local" $qualified) -}}
{{- if .Values.ingress.enabled }}{{ $hosts = append $hosts .Values.ingress.host }}{{ end -}}
{{ join "," $hosts }}
{{- end }}
