# How ReviewLoop runs Claude Code. CliDescription explains the keys.
title: Claude Code
program: claude
settings: claude-code
npmPackage: "@anthropic-ai/claude-code"
events: CLAUDE_CODE
confined: true
# The API, and where a login is renewed.
hosts: ["api.anthropic.com:443", "platform.claude.com:443"]
smokeRunAdvice: ""

version:
  arguments: [--version]
  pattern: '(\d[\w.+-]*) \(Claude Code\)'

login:
  command: claude auth login
  keyVariable: ANTHROPIC_API_KEY
  homeVariable: CLAUDE_CONFIG_DIR
  defaultHome: .claude
  file: .credentials.json
  # The file also holds the tokens of MCP servers.
  members: [claudeAiOauth]
  replacedBy: [ANTHROPIC_API_KEY, ANTHROPIC_AUTH_TOKEN, CLAUDE_CODE_OAUTH_TOKEN]
  required: false
  renews: true
  remedy: Set ANTHROPIC_API_KEY, or run `claude auth login` as the service's user. On a Mac, whose login is in the keychain, set CLAUDE_CODE_OAUTH_TOKEN to the result of `claude setup-token`.

variables:
  inherited: 'ANTHROPIC_(API_KEY|AUTH_TOKEN|BASE_URL|CUSTOM_HEADERS|MODEL)|CLAUDE_CODE_OAUTH_TOKEN|CLAUDE_CONFIG_DIR|NODE_EXTRA_CA_CERTS'
  # These would turn the guard's hook off.
  forbidden: CLAUDE_CODE_(SIMPLE|SAFE_MODE)
  provider: ANTHROPIC_BASE_URL
  model: ANTHROPIC_MODEL
  defaults:
    # The CLI's own ten retries would use up the task's time. The loop waits for the provider instead.
    CLAUDE_CODE_MAX_RETRIES: "3"
  aliases: {}
  fixed:
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1"
    DISABLE_AUTOUPDATER: "1"
    DISABLE_TELEMETRY: "1"
    CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1"
    CLAUDE_CODE_DISABLE_CLAUDE_MDS: "1"
    # Otherwise "@path" in a review comment attaches that file to the prompt, and no hook sees it.
    CLAUDE_CODE_DISABLE_ATTACHMENTS: "1"
  refused: []

reasoning: [LOW, MEDIUM, HIGH, XHIGH, MAX]

arguments:
  - --print
  - --output-format=stream-json
  - --verbose
  # Ignores the repository's settings, and keeps the file tools inside the worktree and out of .git.
  - --restricted
  - --strict-mcp-config
  - --disable-slash-commands
  - --no-session-persistence
  - --permission-prompts=none
  - "--settings={{home}}/guard.json"
  - "--tools=Read,Grep,Glob{{#edits}},Edit,Write{{/edits}}"
  - "--permission-mode={{#edits}}acceptEdits{{/edits}}{{^edits}}dontAsk{{/edits}}"
  - "{{#verify}}--mcp-config={{home}}/mcp.json{{/verify}}"
  - "{{#verify}}--allowedTools=mcp__reviewloop__verify{{/verify}}"
  - "{{#model}}--model={{model}}{{/model}}"
  - "{{#reasoning}}--effort={{reasoning}}{{/reasoning}}"

files:
  guard.json: |
    {"hooks": {"PreToolUse": [{"hooks": [{"type": "http", "url": "{{server}}/hook", "timeout": {{hookSeconds}} }]}]}}
  mcp.json: |
    {{#verify}}
    {"mcpServers": {"reviewloop": {"type": "http", "url": "{{server}}/mcp", "timeout": {{verifySeconds}}000}}}
    {{/verify}}

# The reader gives a reported error as "TYPE STATUS: MESSAGE".
errors:
  - pattern: Not logged in
    kind: NOT_SET_UP
    reason: Claude Code is not signed in. {{signIn}}
  - pattern: '^(authentication_failed |\w* 40[13]:)'
    kind: NOT_SET_UP
    reason: The model's provider refused Claude Code's credential. {{signIn}}
  - pattern: '^(billing_error |\w* 402:)|(?i)credit balance'
    kind: OUTAGE
    reason: The account that Claude Code uses has no credit left.
  - pattern: '^(rate_limit |\w* 429:)'
    kind: OUTAGE
    reason: Claude Code has reached its rate limit or usage limit.
  - pattern: '^(model_not_found |\w* 404:)'
    kind: NOT_SET_UP
    reason: The provider does not offer this model to Claude Code. Check reviewloop.worker.claude-code.model.
  - pattern: '^(server_error |overloaded |\w* (408|5\d\d):)|(?i)unable to connect|connection (error|refused)'
    kind: OUTAGE
    reason: Claude Code's provider is down, overloaded or out of reach.
  - pattern: "error: unknown option"
    kind: NOT_SET_UP
    reason: This version of Claude Code lacks an option that ReviewLoop needs. Update it with `npm install -g @anthropic-ai/claude-code`.
