# How ReviewLoop reads Codex. BotProfile explains the keys. The markup is observed, and not documented.
name: Codex
login: chatgpt-codex-connector
coAuthor: Codex <199175422+chatgpt-codex-connector[bot]@users.noreply.github.com>
request: "@codex review"
triggers: ["@codex"]
# It reviews a pull request when that is opened, but later pushes only if it is set to.
startsByItself: false
checks: []

signals:
  - in: REVIEW
    starts: &review '### 💡 Codex Review'
    commit: [&reviewed '\*\*Reviewed commit:\*\* `(\w{7,40})`']
    state: FINDINGS

  # The state marker is JSON, whose members come in any order. It has the same members for a security review.
  - in: COMMENT
    starts: '<!-- codex-review-state:v1 .{0,400}?"code_review": ?\{(?=[^{}]{0,300}"status": ?"completed")[^{}]{0,300}"has_any_findings": ?false'
    commit: [&sha '<!-- codex-review-state:v1 .{0,400}?"code_review": ?\{[^{}]{0,300}"commit_sha": ?"(\w{40})"']
    state: CLEAN
  - in: COMMENT
    starts: '<!-- codex-review-state:v1 .{0,400}?"code_review": ?\{(?=[^{}]{0,300}"status": ?"completed")[^{}]{0,300}"has_any_findings": ?true'
    commit: [*sha]
    state: FINDINGS
  - in: COMMENT
    starts: '<!-- codex-review-state:v1 .{0,400}?"code_review": ?\{[^{}]{0,300}"status": ?"(?:running|queued|in_progress)"'
    commit: [*sha]
    state: RUNNING
  - in: COMMENT
    starts: '<!-- codex-review-state:v1 .{0,400}?"code_review": ?\{[^{}]{0,300}"status": ?"failed"'
    commit: [*sha]
    state: FAILED
    notice: Its summary says that the review failed.

  # The format before the marker.
  - in: COMMENT
    starts: 'Codex Review: Didn.t find any major issues'
    commit: [*reviewed]
    state: CLEAN
  - in: COMMENT
    starts: 'Codex Review: Something went wrong'
    state: FAILED
    notice: Its comment says that the review failed.

  - in: COMMENT
    starts: 'You have reached your Codex usage limits|Codex usage limits have been reached'
    state: LIMITED
  - in: COMMENT
    starts: To use Codex here
    state: SKIPPED
    notice: It is not set up for this repository, or for the account that asked.

  # A thumbs-up names no commit, so it proves nothing.
  - in: REACTION
    starts: EYES
    state: RUNNING

severity:
  line: '\*\* ?!\[(P\d) Badge\]'
  levels: {P0: HIGH, P1: HIGH, P2: MEDIUM, P3: LOW}

body:
  known: *review
  findings: ['https?://[^/\s]{1,200}/[^/\s]{1,100}/[^/\s]{1,100}/blob/\w{40}/(?<path>[^#\s]{1,500})#L(?<line>\d{1,7})\S{0,10}\n(?=\*\*)']
  findingEnd: '\*\*Reviewed commit:'
  findingMarker: '.{0,20}!\[P\d Badge\]'
