{{- if .Values.certManager.enabled }}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: {{ include "keelson.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "keelson.labels" . | nindent 4 }}
spec:
  secretName: {{ include "keelson.tlsSecret" . | quote }}
  dnsNames: [{{ quote .Values.ingress.host }}]
  issuerRef: {{- toYaml .Values.certManager.issuerRef | nindent 4 }}
{{- end }}
