name: ReviewLoop
description: Has Copilot review a pull request until it converges, and fixes or answers its findings.
branding:
  icon: refresh-cw
  color: purple

inputs:
  token:
    description: A user's token, or a GitHub App's installation token. The job's own token is refused, because its pushes start no checks.
  app-client-id:
    description: A GitHub App's client id, in place of token. ReviewLoop then renews the App's tokens, which last an hour.
  app-private-key:
    description: That App's private key.
  pull-request:
    description: The number of a pull request in this repository.
    default: ${{ github.event.pull_request.number }}
  mode:
    description: auto pushes and replies. approve and dry-run print the next round's proposal instead.
    default: auto
  effort:
    description: "The effort of Copilot's reviews: lite, balanced, max or adaptive."
  single-iteration:
    description: true answers the existing findings, and requests no review.
    default: 'false'
  renew:
    description: true renews max-rounds and the spend caps, and goes on after a hand-off or a stop.
    default: 'false'
  timeout:
    description: When to give up. Keep it below the job's timeout-minutes.
    default: 2h
  settings:
    description: ReviewLoop's settings, one name=value on each line. Give secrets in env instead.
  succeed-on:
    description: The outcomes with which the step succeeds.
    default: converged dry-run
  jar:
    description: The path of a ReviewLoop jar to run. By default it is the release's for a version tag, and is otherwise built.

outputs:
  outcome:
    description: converged, needs-you, handed-off, stopped, dry-run, timed-out, needs-approval, taken or error.
    value: ${{ steps.run.outputs.outcome || 'error' }}
  exit-code:
    description: The exit status of reviewloop run.
    value: ${{ steps.run.outputs.exit-code }}
  cause:
    description: The name of the cause of the loop's state, such as round_limit. Empty if the run stayed out.
    value: ${{ steps.run.outputs.cause }}
  round:
    description: The round that the loop has reached. Empty if the run stayed out.
    value: ${{ steps.run.outputs.round }}
  needs-you:
    description: The number of findings that need a person. Empty if the run stayed out.
    value: ${{ steps.run.outputs.needs-you }}

# Every value reaches the script in a variable. An expression in `run` would become part of the command.
runs:
  using: composite
  steps:
    - name: Check the pull request and the token
      shell: bash
      run: exec "$GITHUB_ACTION_PATH/.ci/action" check
      env:
        INPUT_TOKEN: ${{ inputs.token }}
        INPUT_APP_CLIENT_ID: ${{ inputs.app-client-id }}
        INPUT_APP_PRIVATE_KEY: ${{ inputs.app-private-key }}
        INPUT_PULL_REQUEST: ${{ inputs.pull-request }}
        INPUT_SETTINGS: ${{ inputs.settings }}
        JOB_TOKEN: ${{ github.token }}
        EVENT_PULL_REQUEST: ${{ github.event.pull_request.number }}
        EVENT_HEAD_REPOSITORY: ${{ github.event.pull_request.head.repo.full_name }}
    - name: Set bubblewrap up
      shell: bash
      run: exec "$GITHUB_ACTION_PATH/.ci/action" confine
    - name: Install ReviewLoop
      id: install
      shell: bash
      run: exec "$GITHUB_ACTION_PATH/.ci/action" install
      env:
        INPUT_JAR: ${{ inputs.jar }}
        ACTION_REF: ${{ github.action_ref }}
        RELEASES_URL: ${{ github.server_url }}/${{ github.action_repository }}/releases/download
    - name: Run ReviewLoop
      id: run
      shell: bash
      run: exec "$GITHUB_ACTION_PATH/.ci/action" run
      env:
        JAR: ${{ steps.install.outputs.jar }}
        INPUT_TOKEN: ${{ inputs.token }}
        INPUT_APP_CLIENT_ID: ${{ inputs.app-client-id }}
        INPUT_APP_PRIVATE_KEY: ${{ inputs.app-private-key }}
        INPUT_PULL_REQUEST: ${{ inputs.pull-request }}
        INPUT_MODE: ${{ inputs.mode }}
        INPUT_EFFORT: ${{ inputs.effort }}
        INPUT_SINGLE_ITERATION: ${{ inputs.single-iteration }}
        INPUT_RENEW: ${{ inputs.renew }}
        INPUT_TIMEOUT: ${{ inputs.timeout }}
        INPUT_SETTINGS: ${{ inputs.settings }}
        INPUT_SUCCEED_ON: ${{ inputs.succeed-on }}
