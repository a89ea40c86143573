schemaVersion: 2.2.0
metadata:
  name: storefront-dev
parent:
  uri: node.yaml
  variables:
    nodeVersion: "22"
  components:
    - name: runtime
      container:
        memoryLimit: 1Gi
        env:
          - { name: API_URL, value: "http://api:8080" }
commands:
  - id: test
    exec:
      component: runtime
      commandLine: npm test
      group: { kind: test, isDefault: true }
