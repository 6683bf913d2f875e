# Copy this to .github/reviewloop.yml. It is read from the base branch, never from the pull request.
# Every key is optional.

# Shell commands that a round's fixes must pass before they are pushed. A single command needs no list.
# Left out, they are discovered from workflows, guides and build files. `verify: []` turns that off.
# A fix runs the commands that cover the files it changed. A plain command covers everything.
verify:
  - run: ./mvnw -q verify
    paths: [src/, pom.xml]
  - run: npm ci && npm test
    working-directory: web

# With no verify commands at all, fixes are pushed unverified. `hold` has each such round wait for approval instead.
unverified: push

# Run before `verify`. What they change in the fixed files goes into the commit.
format:
  - ./mvnw -q spotless:apply

# Paths that no fix may touch, besides workflows and this file. As in .gitignore: * stays within a folder, ** does not,
# and a pattern with no slash before its end matches at any depth.
protected-paths:
  - db/migration/
  - "*.lock"

# Threads in which a person has spoken are never resolved.
#   escalate  one short reply (the default)
#   silent    no reply
#   triage    threads of people with write access are judged and fixed too
human-threads: escalate

# Which suggestion blocks the rules worker applies.
#   spelling  spelling and grammar in docs and comments (the default)
#   verified  any that passes `verify`
suggestions: spelling

# With auto-merge on, in a merge queue or once somebody has approved, a round waits for a person.
# With auto-merge on, so do a request for a review and a successful commit status. `off` lets all go ahead.
merge-guard: on

# Which review of the head ends the loop.
#   clean-review  one that raises nothing new (the default)
#   no-defects    also one whose findings claim no defect and leave nothing to push
converge-on: clean-review

# Which failed checks are fixed.
#   own  those that a push of ours broke (the default)
#   all  also those that fail on the author's head and not on the base branch
fix-checks: own

# The review bots. A list with a required reviewer replaces the service's default, which is Copilot alone.
#   required  requested, awaited, and part of the proof: copilot, coderabbit, bugbot or codex
#   optional  the same, but awaited only until its time-out
#   answer    any bot's login: its threads are triaged, and it is never requested
#   ignore    any bot's login: its threads are left alone, and need nobody
reviewers:
  copilot: required
  dependabot: ignore

# GitHub Actions jobs that are run again, once, when they fail after a push of ours. * stands for any text.
rerun-checks:
  - browser-tests
  - "integration (*)"

# LITE, BALANCED, MAX or ADAPTIVE. An effort given at registration wins.
effort: BALANCED

# More rules for the judge. An id starts with its action: fix, decline or escalate.
rubric:
  - id: escalate.billing
    when: The change touches how an invoice is calculated.

# Your own wording for fix, drift, partial, decline, repeat or escalate. The values are listed in docs/repository.md.
templates:
  decline: |
    We are keeping this as it is. {{rationale}}
