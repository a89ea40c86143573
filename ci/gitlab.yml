# Reviews each merge request. docs/ci.md says how to include this job, and which variables it reads.
keelson-review:
  image: node:22-alpine
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: 0
    KEELSON_BASE: $CI_MERGE_REQUEST_DIFF_BASE_SHA
  before_script:
    - apk add --no-cache bash git helm kustomize
    - git clone --depth 1 --branch "${KEELSON_REF:-main}" "$KEELSON_REPOSITORY" /opt/keelson
    - (cd /opt/keelson && npm ci --no-audit --no-fund)
  script:
    - /opt/keelson/ci/review.sh keelson-review.md || status=$?
    - /opt/keelson/node_modules/.bin/tsx /opt/keelson/ci/comment.ts keelson-review.md
    - exit "${status:-0}"
  artifacts:
    when: always
    expose_as: Keelson review
    paths: [keelson-review.md]
