# The review bots that have a profile in this folder. Each name is also the bot's key under `reviewers`.
profiles: [coderabbit, bugbot, codex]

# Phrases that start bots which have no profile. ReviewLoop never posts these, nor the `triggers` of a profile.
otherTriggers: ["@copilot", "@claude", "@greptile", "@gemini-code-assist", "/gemini review", "@sourcery-ai", "@dependabot"]
