# How ReviewLoop runs Codex. CliDescription explains the keys.
title: Codex
program: codex
settings: codex
npmPackage: "@openai/codex"
events: CODEX
confined: true
# The API for a key, the API for a login, and where a login is renewed.
hosts: ["api.openai.com:443", "chatgpt.com:443", "auth.openai.com:443"]
smokeRunAdvice: Codex also needs its own sandbox, which `codex sandbox true` tests. If a script starts Codex, name the folder of the real program in reviewloop.worker.files.

version:
  arguments: [--version]
  pattern: 'codex-cli (\d[\w.+-]*)'

login:
  command: codex login
  keyVariable: OPENAI_API_KEY
  homeVariable: CODEX_HOME
  defaultHome: .codex
  file: auth.json
  members: []
  replacedBy: [CODEX_API_KEY]
  # Without a credential, Codex would still send the prompt to OpenAI.
  required: true
  renews: true
  remedy: Set OPENAI_API_KEY, or run `codex login` as the service's user.

variables:
  inherited: '(CODEX|OPENAI)_API_KEY|OPENAI_BASE_URL|CODEX_(HOME|CA_CERTIFICATE)'
  provider: OPENAI_BASE_URL
  defaults: {}
  aliases:
    # `codex exec` reads only this name.
    CODEX_API_KEY: OPENAI_API_KEY
  fixed: {}
  refused: []

reasoning: [NONE, MINIMAL, LOW, MEDIUM, HIGH, XHIGH, MAX]

arguments:
  - exec
  - --json
  # An older version must fail, and not ignore the settings that restrict it.
  - --strict-config
  - --skip-git-repo-check
  - --ignore-rules
  # Codex runs a hook only after a person has reviewed it. The guard's is the only one, as the project is untrusted.
  - --dangerously-bypass-hook-trust
  - "{{#model}}--model={{model}}{{/model}}"

files:
  config.toml: |
    {{#reasoning}}
    model_reasoning_effort = "{{reasoning}}"
    {{/reasoning}}
    {{#quotedProvider}}
    model_provider = "configured"
    {{/quotedProvider}}
    approval_policy = "never"
    default_permissions = "reviewloop"
    cli_auth_credentials_store = "file"
    project_doc_max_bytes = 0
    web_search = "disabled"
    check_for_update_on_startup = false
    analytics.enabled = false
    feedback.enabled = false
    agents.enabled = false
    skills.include_instructions = false
    skills.bundled.enabled = false
    # By default, a command would inherit the API key.
    shell_environment_policy.inherit = "core"

    [features]
    apps = false
    plugins = false
    goals = false
    browser_use = false
    computer_use = false
    image_generation = false
    view_image = false
    shell_snapshot = false
    daemon_auto_start = false
    unbounded_connection_retries = false
    # What is typed into a terminal session does not pass the hook.
    unified_exec_tty = false

    [projects.{{quotedWorktree}}]
    trust_level = "untrusted"

    # Codex's ready-made sandbox modes can read the whole disk. This one has no network either.
    [permissions.reviewloop.filesystem]
    ":minimal" = "read"
    ":workspace_roots" = "{{#edits}}write{{/edits}}{{^edits}}read{{/edits}}"
    {{#quotedReadablePaths}}
    {{.}} = "read"
    {{/quotedReadablePaths}}

    {{#quotedProvider}}
    [model_providers.configured]
    name = "configured"
    base_url = {{quotedProvider}}
    requires_openai_auth = true
    request_max_retries = 1
    stream_max_retries = 1
    {{/quotedProvider}}

    [mcp_servers.reviewloop]
    url = "{{server}}/mcp"
    required = true
    default_tools_approval_mode = "approve"
    tool_timeout_sec = {{verifySeconds}}

    # Codex has no HTTP hooks, but a hook can call an MCP tool.
    [[hooks.PreToolUse]]
    [[hooks.PreToolUse.hooks]]
    type = "mcp_tool"
    server = "reviewloop"
    tool = "hook"
    timeout = {{hookSeconds}}
    input = { tool_name = "${tool_name}", tool_input = "${tool_input}" }

# Codex reports only a message.
errors:
  - pattern: '(?i)status:? 40[13]|access token|refresh token|sign in again'
    kind: NOT_SET_UP
    reason: The model's provider refused Codex's credential. {{signIn}}
  - pattern: '(?i)status:? (402|429)|usage limit|rate limit|quota|out of credits'
    kind: OUTAGE
    reason: Codex has reached its rate limit, usage limit or quota.
  - pattern: '(?i)status:? 404|model_not_found'
    kind: NOT_SET_UP
    reason: The provider does not offer this model to Codex, or has no Responses API. Check reviewloop.worker.codex.model and OPENAI_BASE_URL.
  - pattern: '(?i)status:? (408|5\d\d)|high demand|at capacity|overloaded|stream disconnected|connection failed|error sending request|timed out'
    kind: OUTAGE
    reason: Codex's provider is down, overloaded or out of reach.
  - pattern: 'unexpected argument|Error loading config'
    kind: NOT_SET_UP
    reason: This version of Codex does not accept an option that ReviewLoop needs. Update it with `npm install -g @openai/codex`.
