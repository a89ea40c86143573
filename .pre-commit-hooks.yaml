- id: keelson-diff
  name: keelson diff
  description: Refuses a commit that introduces an error in a Kubernetes environment.
  language: node
  entry: keelson diff --base HEAD
  pass_filenames: false
  # A commit that only deletes a file can break a reference too.
  always_run: true
  stages: [pre-commit]
