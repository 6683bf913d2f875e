# What a judge may decide, and on which grounds. It weighs the value of a change against its risk, and cites one id.
# A repository adds rules of its own under `rubric` in .github/reviewloop.yml.
rubric:
  - id: fix.defect
    when: The code is really wrong. It miscalculates, crashes, leaks, loses data, has a security hole or a race that can happen.
  - id: fix.local
    when: A small, clean improvement that stays near the commented lines, typos included.
  - id: fix.drift
    when: Docs, comments or the pull request's description disagree with the code.

  - id: decline.incorrect
    when: The comment is wrong about what the code, the language or a library does. Cite the lines that show it.
  - id: decline.already-handled
    when: The code already does what the comment asks for, here or elsewhere. Cite where.
  - id: decline.hypothetical
    when: The comment reads the code correctly, but its race or edge case cannot happen here. Cite what rules it out.
  - id: decline.intended
    when: The behaviour is as described, and deliberate. Cite the test, documentation or contract that calls for it.
  - id: decline.out-of-scope
    when: A valid point about code that this pull request does not add, make worse or set out to fix. It is listed for later.
  - id: decline.style
    when: Style, formatting or naming, and nothing else.
  - id: decline.abstraction
    when: A new abstraction that nothing needs today.
  - id: decline.convention
    when: It goes against this repository's convention. Cite where that is written or shown.
  - id: decline.micro-optimisation
    when: A micro-optimisation off the hot path.

  - id: escalate.design
    when: A design trade-off that is the author's to make.
  - id: escalate.large
    when: A large or cross-cutting change.
  - id: escalate.risky
    when: Risky or hard to reverse, such as a change to a public API or to stored data.
  - id: escalate.other-defect
    when: The claim is false, but the same lines have a different defect, whose trigger you can name.
  - id: escalate.unsure
    when: You cannot tell from the code, or comments conflict and neither the code's contract nor a concrete failure settles it.
