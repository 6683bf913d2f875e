# How ReviewLoop reads CodeRabbit. BotProfile explains the keys. The markup is observed, and not documented.
name: CodeRabbit
login: coderabbitai
coAuthor: CodeRabbit <136622811+coderabbitai[bot]@users.noreply.github.com>
request: "@coderabbitai review"
triggers: ["@coderabbit"]
startsByItself: true
checks: [CodeRabbit]

signals:
  # A review with only nitpicks, or only findings outside the diff, has no count of actionable comments.
  - in: REVIEW
    starts: '\*\*Actionable comments posted: 0\*\*'
    commit: [&range 'Reviewing files that changed from the base of the PR and between \w{7,40} and (\w{7,40})\.']
    state: CLEAN
  - in: REVIEW
    has:
      - &review '\*\*Actionable comments posted: \d{1,4}\*\*|<!-- This is an auto-generated comment by CodeRabbit for review status -->|[> ]{0,4}(?:<summary>|\*\*).{0,600}?(?:Nitpick|Outside diff range|Duplicate) comments(?: \(|: )\d'
    commit: [*range]
    state: FINDINGS

  # One summary holds the last result and any later notice, so the order matters.
  - in: COMMENT
    starts: &summary '<!-- This is an auto-generated comment: '
    has: ['<!-- This is an auto-generated comment: review in progress by coderabbit']
    commit: [&noticeRange '> Reviewing files that changed from the base of the PR and between \w{7,40} and (\w{7,40})\.']
    state: RUNNING
  - in: COMMENT
    starts: *summary
    has: ['<!-- This is an auto-generated comment: rate limited by coderabbit']
    state: LIMITED
  - in: COMMENT
    starts: *summary
    has: ['<!-- This is an auto-generated comment: failure by coderabbit']
    commit: [*noticeRange]
    state: FAILED
    notice: Its summary says that the review failed.
  # The covered commit can lag behind the range, and can move on without a review. So both must be the head.
  - in: COMMENT
    starts: *summary
    has: ['<!-- recent_review(?:_status)?_start -->\nNo actionable comments were generated in the recent review']
    unless: ['<!-- final_review_risk_coverage:(?!.{0,200}"kind":"reviewed")']
    commit: [*range, '<!-- final_review_risk_coverage:.{0,200}?"coveredCommitId":"(\w{7,40})"']
    state: CLEAN
  - in: COMMENT
    starts: *summary
    has: ['<!-- This is an auto-generated comment: review paused by coderabbit']
    state: SKIPPED
    notice: Its automatic reviews of this pull request are paused.
  - in: COMMENT
    starts: *summary
    has: ['<!-- This is an auto-generated comment: skip review by coderabbit']
    state: SKIPPED
    notice: Its summary says that it skipped the review, and why.
  # Beside findings, the summary is only a walkthrough.
  - in: COMMENT
    starts: *summary
    state: NOT_ASKED

  # Answers to a request. "Review finished" and "Already reviewed" name no commit, so they prove nothing.
  - in: COMMENT
    starts: &reply '<!-- This is an auto-generated reply by CodeRabbit -->'
    has: ['<summary>.{0,600}?Action not completed', 'Review rate limited']
    state: LIMITED
  - in: COMMENT
    starts: *reply
    has: ['<summary>.{0,600}?Action not completed']
    state: SKIPPED
    notice: It declined the request, and its answer says why.
  - in: COMMENT
    starts: *reply
    has: ['<summary>.{0,600}?Action failed']
    state: FAILED
    notice: Its answer to the request says that the review failed.
  - in: COMMENT
    starts: *reply
    state: NOT_ASKED

  # The status is green whatever happened.
  - in: CHECK
    starts: Review rate limited
    state: LIMITED
  - in: CHECK
    starts: Review skipped
    state: SKIPPED
    notice: Its status says that it skipped the review.
  - in: CHECK
    state: NOT_ASKED

waitTime: '.{0,600}?(?:[Nn]ext (?:included )?review (?:will be )?available in|Please wait)(.{1,60})'

severity:
  line: '(?:_[^_\n]{1,60}_ \| |\*\*[^*\n]{1,60}\*\* \| )?(?:_|\*\*)[^\w\n]{0,4}(Critical|Major|Minor|Trivial)(?:_|\*\*)'
  levels: {Critical: HIGH, Major: HIGH, Minor: MEDIUM, Trivial: LOW}

body:
  known: *review
  inlineCount: '\*\*Actionable comments posted: (\d{1,4})\*\*'
  section: '(?:\*\*)?\W{0,6}(?:(?:Outside diff range|Duplicate|Nitpick|Critical|Major|Minor|Other) comments|Comments failed to post)(?: \(|: )(\d{1,4})\)?(?:\*\*)?$'
  harmlessSection: '\W{0,6}(?:Additional comments|Files (?:selected|ignored|skipped|with no)|Pre-merge checks)'
  file: '(.{1,500}?)(?: \(\d{1,4}\)|: \d{1,4})$'
  findings:
    - '`(?<line>\d{1,7})(?:-\d{1,7})?`: '
    - '`(?<path>[^`\n]{1,500}):(?<line>\d{1,7})(?:-\d{1,7})?`\n(?=(?:_|\*\*).{1,80} [|·] )'
  findingMarker: '<!-- cr-comment:'
