# How ReviewLoop reads Cursor Bugbot. BotProfile explains the keys. Cursor documents the commands and the check's name.
# The rest is observed.
name: Bugbot
login: cursor
coAuthor: Cursor Bugbot <206951365+cursor[bot]@users.noreply.github.com>
request: bugbot run
triggers: [bugbot run, cursor review, "@cursor"]
startsByItself: true
checks: [Cursor Bugbot]

signals:
  # The conclusion is neutral for findings, a cancelled run and an error alike, so only the text counts.
  - in: CHECK
    has: ['(?:\*\*Final Result:\*\* )?Bugbot completed review and found [1-9]']
    state: FINDINGS
  - in: CHECK
    has: ['(?:\*\*Final Result:\*\* )?Bugbot completed review - no issues found']
    state: CLEAN
  - in: CHECK
    has: ['.{0,30}Bugbot couldn.t run - usage limit']
    state: LIMITED
  - in: CHECK
    has: ['.{0,30}Bugbot (?:failed to run|run cancelled)']
    state: FAILED
    notice: Its check says that the run failed or was cancelled.
  - in: CHECK
    has: ['.{0,30}Bugbot skipped']
    state: SKIPPED
    notice: Its check says that it skipped this commit.

  - in: REVIEW
    starts: '<!-- BUGBOT_REVIEW -->\n\W{0,3}Bugbot reviewed your changes and found no (?:new )?(?:issues|bugs)'
    commit: [&footer '<sup>(?:Reviewed|Written) by .{0,80}? for commit (\w{7,40})']
    state: CLEAN
  - in: REVIEW
    starts: '<!-- BUGBOT_REVIEW -->\nCursor Bugbot has reviewed your changes.{0,40}? and found [1-9]'
    commit: [*footer]
    state: FINDINGS
  # Cursor's other products share the login.
  - in: REVIEW
    unless: ['<!-- BUGBOT_REVIEW -->']
    state: NOT_ASKED

  - in: COMMENT
    starts: '(?:<h3>)?Bugbot couldn.t run - usage limit'
    state: LIMITED
  - in: COMMENT
    starts: '<!-- BUGBOT_TOO_LARGE_TO_REVIEW -->'
    state: SKIPPED
    notice: The pull request is too large for it.
  - in: COMMENT
    state: NOT_ASKED

severity:
  line: '\*\*(Critical|High|Medium|Low) Severity\*\*'
  levels: {Critical: HIGH, High: HIGH, Medium: MEDIUM, Low: LOW}

body:
  known: '<!-- BUGBOT_REVIEW_STALE -->|<!-- BUGBOT_REVIEW -->\n(?:Cursor Bugbot has reviewed your changes.{0,40}? and found [1-9]|\W{0,3}Bugbot reviewed your changes and found no )'
  inlineCount: 'Cursor Bugbot has reviewed your changes.{0,40}? and found (\d{1,4}) potential'
