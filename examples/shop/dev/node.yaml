# The team's Node.js stack, which each service's devfile builds on.
schemaVersion: 2.2.0
metadata:
  name: node
variables:
  nodeVersion: "20"
components:
  - name: runtime
    container:
      image: node:{{nodeVersion}}
      args: [tail, -f, /dev/null]
      memoryLimit: 512Mi
      endpoints:
        - { name: http, targetPort: 3000 }
commands:
  - id: run
    exec:
      component: runtime
      commandLine: npm start
      group: { kind: run, isDefault: true }
