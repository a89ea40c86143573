{{- $postgresSecret := include "keelson.postgresSecret" . -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "keelson.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "keelson.labels" . | nindent 4 }}
spec:
  replicas: 1
  strategy:
    {{- if $postgresSecret }}
    {{- /* A database takes one server at a time, so a new Pod could never start beside the old one. */}}
    type: Recreate
    {{- else }}
    type: RollingUpdate
    {{- /* Server-side apply cannot remove these on a change to Recreate unless the chart owns them. */}}
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
    {{- end }}
  selector:
    matchLabels: {{- include "keelson.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "keelson.labels" . | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ include "keelson.name" . }}
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: keelson
          image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - graph
            - serve
            - --live
            - --port={{ .Values.port }}
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          env:
            - name: HOME
              value: /tmp
            - name: KEELSON_HOST
              value: {{ quote .Values.host }}
            - name: KEELSON_RETENTION
              value: {{ quote .Values.retention }}
            {{- if .Values.auth.disabled }}
            - name: KEELSON_NO_AUTH
              value: "true"
            - name: KEELSON_ALLOW_HOSTS
              value: {{ include "keelson.hosts" . | quote }}
            {{- else }}
            - name: KEELSON_TOKEN
              valueFrom:
                secretKeyRef:
                  name: {{ include "keelson.tokenSecret" . | quote }}
                  key: {{ quote .Values.auth.key }}
            {{- end }}
            {{- if $postgresSecret }}
            - name: KEELSON_STORE
              valueFrom:
                secretKeyRef:
                  name: {{ quote $postgresSecret }}
                  key: {{ quote .Values.postgres.key }}
            {{- end }}
            {{- with .Values.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - name: http
              containerPort: {{ .Values.port }}
          {{- /* The port opens only once the cluster has been read, and one large reply can hold up a probe. */}}
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 300
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            timeoutSeconds: 10
          resources: {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: tmp
              mountPath: /tmp
            {{- with .Values.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - name: tmp
          emptyDir: {}
        {{- with .Values.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      {{- range $field := list "imagePullSecrets" "nodeSelector" "tolerations" "affinity" }}
      {{- with get $.Values $field }}
      {{ $field }}: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- end }}
