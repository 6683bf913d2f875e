# A fourth bot, to show that a profile needs no Java. It is not shipped: Greptile can list findings only in its summary
# comment, and no source shows that its check always counts those.
name: Greptile
login: greptile-apps
coAuthor: Greptile <greptile-apps[bot]@users.noreply.github.com>
request: "@greptileai review"
triggers: ["@greptile"]
startsByItself: true
checks: [Greptile Review]

signals:
  - in: CHECK
    has: ['\d{1,5} files? reviewed, 0 comments added']
    state: CLEAN
  - in: CHECK
    has: ['\d{1,5} files? reviewed, [1-9]\d{0,3} comments? added']
    state: FINDINGS
