{{- if not (or .Values.auth.existingSecret .Values.auth.disabled) }}
{{- $installed := lookup "v1" "Secret" .Release.Namespace (include "keelson.tokenSecret" .) }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "keelson.tokenSecret" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "keelson.labels" . | nindent 4 }}
data:
  {{ .Values.auth.key | quote }}: {{ dig "data" .Values.auth.key (randAlphaNum 48 | b64enc) $installed | quote }}
{{- end }}
