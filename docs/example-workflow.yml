# Copy this to .github/workflows/reviewloop.yml. See docs/action.md.
name: ReviewLoop

on:
  pull_request:
    types: [labeled, synchronize, reopened, ready_for_review]

# ReviewLoop works with its own token, so the job's needs no permission.
permissions: {}

jobs:
  reviewloop:
    # The label "reviewloop" starts the loop, and a push continues it for as long as the label is there.
    if: >-
      github.event.pull_request.state == 'open'
      && github.event.pull_request.head.repo.full_name == github.repository
      && contains(github.event.pull_request.labels.*.name, 'reviewloop')
      && (github.event.action != 'labeled' || github.event.label.name == 'reviewloop')
    # ReviewLoop's own pushes start this workflow too, and must not cancel the job that made them.
    concurrency:
      group: reviewloop-${{ github.event.pull_request.number }}
      cancel-in-progress: false
    runs-on: ubuntu-24.04
    timeout-minutes: 135
    steps:
      # Install the tools that your builds need here. No checkout is needed.
      - uses: OWNER/reviewloop@main
        with:
          token: ${{ secrets.REVIEWLOOP_TOKEN }}
          # Only a person who adds the label renews the limits, and never a push.
          renew: ${{ github.event.action == 'labeled' }}
          settings: |
            reviewloop.worker.model.name=claude-sonnet-5
            reviewloop.max-rounds=10
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
