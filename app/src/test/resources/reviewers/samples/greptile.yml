- name: no comments
  checks: [{text: "Greptile Review\n8 files reviewed, 0 comments added."}]
  state: CLEAN
- name: ten comments
  checks: [{text: "Greptile Review\n8 files reviewed, 10 comments added."}]
  reviews: [{text: "", threads: 10}]
  state: FINDINGS
- name: running
  checks: [{text: "", running: true}]
  state: RUNNING
- name: a green check with no text
  checks: [{text: ""}]
  state: UNKNOWN
