# What an agent's tool call may not do. To use your own, copy this file and name it in reviewloop.guard.policy.
# A top-level key that you leave out keeps its value from here. See docs/agents.md.

rules:
  - id: force-push
    action: deny
    reason: A force-push can destroy other people's commits. Add a commit instead.
    detects: force-push

  - id: protected-branch
    action: hold
    reason: Changes reach this branch through a pull request. Push to another branch.
    detects: protected-push

  - id: merge
    action: hold
    reason: Merging a pull request is a person's decision.
    commands:
      - gh pr merge
      - gh api *pulls/*/merge
      - gh api */merges
      - gh api *mergePullRequest*
      - gh api *enablePullRequestAutoMerge*
      - curl *pulls/*/merge
    tools: ["*merge_pull_request"]

  - id: credential-file
    action: deny
    reason: This file holds a credential, which an agent has no need to read or change.
    paths:
      - .ssh
      - .gnupg
      - .aws
      - .azure
      - .config/gcloud
      - .config/gh
      - .kube/config
      - .docker/config.json
      - .copilot/config.json
      - .git-credentials
      - .netrc
      - .pgpass
      - .pypirc
      - id_rsa
      - id_ecdsa
      - id_ed25519
      - ~/.npmrc
      - ~/.m2/settings.xml
      - ~/.cargo/credentials*
      - ~/.reviewloop/api-token
      - ~/.reviewloop/record-key
    except: ["*.pub", known_hosts]
    commands: [gh auth token, gh auth status --show-token, git credential fill]

  # A repository may keep harmless ones, as test data.
  - id: possible-credential
    action: hold
    reason: Files of this kind often hold secrets.
    paths: [.env, .env.*, "*.pem", "*.key", "*.p12", "*.pfx", "*.jks"]
    except: ["*.example", "*.sample", "*.template", .env/bin, .env/lib]

  - id: outside-workspace
    action: hold
    reason: This writes outside the workspace.
    detects: outside-write
    except: [/tmp, /private/tmp, /private/var/folders]

  - id: own-exception
    action: deny
    reason: Only a person may answer the guard.
    commands:
      - reviewloop guard grant
      - reviewloop guard dismiss
      - reviewloop guard withdraw
      - reviewloop guard release
      - java *reviewloop* guard grant
      - java *reviewloop* guard dismiss
      - java *reviewloop* guard withdraw
      - java *reviewloop* guard release
      - curl */api/v1/guard/*

protected-branches: [main, master, trunk, develop, release/*]

# All that is left under quarantine.
read-only-tools: [view, grep, rg, glob, report_intent, ask_user, skill, task_complete]

# How many denials within these minutes set a quarantine. 0 means never.
quarantine:
  repository-after: 5
  worker-after: 20
  within-minutes: 10
