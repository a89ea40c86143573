apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "keelson.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "keelson.labels" . | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "keelson.clusterScopedName" . }}
  labels: {{- include "keelson.labels" . | nindent 4 }}
rules:
  - nonResourceURLs: [/api, /api/*, /apis, /apis/*]
    verbs: [get]
  {{- /* On "*", get would also cover pods/exec and nodes/proxy, which can run commands. */}}
  {{- range .Values.rbac.rules }}
  - apiGroups: {{ toJson .apiGroups }}
    resources: {{ toJson .resources }}
    verbs: [list, watch]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ include "keelson.clusterScopedName" . }}
  labels: {{- include "keelson.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ include "keelson.clusterScopedName" . }}
subjects:
  - kind: ServiceAccount
    name: {{ include "keelson.name" . }}
    namespace: {{ .Release.Namespace | quote }}
