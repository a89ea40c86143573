schemaVersion: 2.3.0
metadata:
  name: my-app
components:
  - name: runtime
    container:
      image: node:22
      command: [sleep, infinity]
      memoryLimit: 1Gi
      endpoints:
        - name: http
          targetPort: 3000
commands:
  - id: install
    exec:
      component: runtime
      commandLine: npm install
      workingDir: ${PROJECT_SOURCE}
      group: { kind: build, isDefault: true }
  - id: start
    exec:
      component: runtime
      commandLine: npm start
      workingDir: ${PROJECT_SOURCE}
      group: { kind: run, isDefault: true }
