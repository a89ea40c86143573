name: Keelson review
description: Shows what a pull request changes in each Kubernetes environment, and what that breaks.

inputs:
  base:
    description: The ref to compare with. The checkout needs its history, so set `fetch-depth` to 0.
    default: origin/${{ github.base_ref || github.event.repository.default_branch }}
  args:
    description: More arguments for `keelson diff`, separated by spaces, such as `-f deploy --env prod`.
    default: ""
  working-directory:
    description: The folder to run in.
    default: .
  comment:
    description: Whether to keep a comment on the pull request up to date.
    default: "true"
  comment-key:
    description: Tells the comments apart when the action runs several times on one pull request.
    default: review
  token:
    description: The token that writes the comment.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - name: Build Keelson
      shell: bash
      working-directory: ${{ github.action_path }}
      run: npm ci --no-audit --no-fund

    - name: Review the change
      id: review
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        KEELSON_BASE: ${{ inputs.base }}
        KEELSON_ARGS: ${{ inputs.args }}
      run: '"$GITHUB_ACTION_PATH/ci/review.sh" "$RUNNER_TEMP/keelson-review.md"'

    # Only this step has the token, so a construct app that the review runs is not handed it.
    - name: Update the comment
      if: ${{ !cancelled() && steps.review.outcome != 'skipped' && inputs.comment == 'true' && github.event.pull_request }}
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        KEELSON_COMMENT_TOKEN: ${{ inputs.token }}
        KEELSON_COMMENT_KEY: ${{ inputs.comment-key }}
        KEELSON_PULL_REQUEST: ${{ github.event.pull_request.number }}
      run: npx tsx ci/comment.ts "$RUNNER_TEMP/keelson-review.md"
