# How ReviewLoop runs Copilot CLI. CliDescription explains the keys.
title: Copilot CLI
program: copilot
settings: copilot
npmPackage: "@github/copilot"
events: COPILOT
# It has only file tools, and may need the keyring or `gh` for its login.
confined: false
hosts: []
smokeRunAdvice: ""

version:
  arguments: [--no-auto-update, --version]
  pattern: 'GitHub Copilot CLI (\d[\w.+-]*\w)'

login:
  command: copilot login
  keyVariable: COPILOT_GITHUB_TOKEN
  homeVariable: COPILOT_HOME
  defaultHome: .copilot
  file: config.json
  # The signed-in user, and their token if there is no keyring. The CLI still reads the older snake_case names.
  members: [lastLoggedInUser, loggedInUsers, authTokens, copilotTokens, last_logged_in_user, logged_in_users, copilot_tokens]
  replacedBy: [COPILOT_PROVIDER_BASE_URL, COPILOT_GITHUB_TOKEN]
  required: false
  renews: false
  remedy: Run `copilot login` as the service's user, or set COPILOT_GITHUB_TOKEN or a provider's key.

variables:
  # The account, the model's provider, and on Linux the keyring that holds the login.
  inherited: 'COPILOT_(GITHUB_TOKEN|HOME|CACHE_HOME|MODEL|OFFLINE|GH_HOST|PROVIDER_\w+)|GH_(HOST|CONFIG_DIR)|NODE_EXTRA_CA_CERTS|XDG_(CACHE_HOME|CONFIG_HOME|RUNTIME_DIR)|DBUS_SESSION_BUS_ADDRESS'
  # These would allow every tool, or run hooks that a pull request contains.
  forbidden: 'COPILOT_ALLOW_ALL|GITHUB_COPILOT_PROMPT_MODE_\w+'
  provider: COPILOT_PROVIDER_BASE_URL
  model: COPILOT_MODEL
  defaults: {}
  aliases: {}
  fixed:
    COPILOT_HOOK_ALLOW_LOCALHOST: "1"
    # The indexed search would leave a server running for a worktree that is about to be deleted.
    USE_TGREP: "false"
  refused:
    - names: [COPILOT_GITHUB_TOKEN, GH_TOKEN, GITHUB_TOKEN]
      prefix: ghp_
      reason: holds a classic token (ghp_), which Copilot CLI refuses. Give it a fine-grained token with the Copilot Requests permission, or unset it and run `copilot login`.

reasoning: [NONE, MINIMAL, LOW, MEDIUM, HIGH, XHIGH, MAX]

arguments:
  - --output-format=json
  - --stream=off
  - --no-ask-user
  - --no-auto-update
  - --no-remote-export
  - --disable-builtin-mcps
  - --disallow-temp-dir
  - --deny-tool=shell
  # The CLI would read instructions from the pull request's head. The prompt has those of the base branch instead.
  - --no-custom-instructions
  - "--usage-output-file={{home}}/usage.json"
  # Some models edit only with apply_patch.
  - "--available-tools=view,grep,glob{{#edits}},create,edit,apply_patch{{/edits}}{{#verify}},reviewloop-verify{{/verify}}"
  - "{{#edits}}--allow-tool=write{{/edits}}{{^edits}}--deny-tool=write{{/edits}}"
  # In a worktree .git is a file, so both rules are needed.
  - "{{#edits}}--deny-tool=write(.git){{/edits}}"
  - "{{#edits}}--deny-tool=write(.git/**){{/edits}}"
  - "{{#verify}}--allow-tool=reviewloop(verify){{/verify}}"
  - "{{#model}}--model={{model}}{{/model}}"
  - "{{#reasoning}}--reasoning-effort={{reasoning}}{{/reasoning}}"

files:
  hooks/guard.json: |
    {"version": 1, "hooks": {
      "sessionStart": [{"type": "http", "url": "{{server}}/start", "timeoutSec": {{hookSeconds}} }],
      "preToolUse": [{"type": "http", "url": "{{server}}/hook", "timeoutSec": {{hookSeconds}} }]}}
  mcp-config.json: |
    {{#verify}}
    {"mcpServers": {"reviewloop": {"type": "http", "url": "{{server}}/mcp", "tools": ["verify"], "timeout": {{verifySeconds}}000}}}
    {{/verify}}

# The reader gives a reported error as "TYPE STATUS: MESSAGE".
errors:
  - pattern: '^authentication '
    kind: NOT_SET_UP
    reason: The model's provider refused Copilot CLI's credential. {{signIn}}
  - pattern: '^(rate_limit |quota |\w* (402|429):)'
    kind: OUTAGE
    reason: The model's rate limit or quota is used up.
  - pattern: '^\w* 5\d\d:'
    kind: OUTAGE
    reason: Copilot CLI's provider is down or overloaded.
  - pattern: No authentication information
    kind: NOT_SET_UP
    reason: Copilot CLI is not signed in. {{signIn}}
  - pattern: require an explicit model
    kind: NOT_SET_UP
    reason: A provider of your own needs a model. Set reviewloop.worker.copilot.model.
