version: 1
name: my-app # what `keelson up` records the app's objects under
sources:
  - main.ts
