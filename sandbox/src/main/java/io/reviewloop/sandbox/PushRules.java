package io.reviewloop.sandbox;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What GitHub holds against a push over HTTP, as git hooks. */
public record PushRules(Path repository) {
    /** Set, for the hook, while a push is served whose token may change workflows. */
    static final String MAY_PUSH_WORKFLOWS = "MAY_PUSH_WORKFLOWS";

    /** Stricter than GitHub, which lets a file through that another branch already has. */
    void guardWorkflows() {
        hook("update", """
                [ -n "$MAY_PUSH_WORKFLOWS" ] && exit 0
                case $3 in *[!0]*) ;; *) exit 0 ;; esac
                for file in $(git log --format= --name-only --diff-filter=d "$3" --not --all -- .github/workflows); do
                  echo "refusing to allow this token to create or update workflow $file without the workflows permission" >&2
                  exit 1
                done
                """);
    }

    /** A branch rule that refuses every push, in these words. */
    public void refuseAll(String rule) {
        write("rule", "error: GH013: Repository rule violations found.\n- " + rule + "\n");
        hook("pre-receive", "cat rule >&2\nexit 1\n");
    }

    /** A branch rule: each commit is conventional, signed off by its author, and signed with this key. */
    public void demandConventionalSignedCommits(String sshPublicKey) {
        write("signers", "* " + sshPublicKey);
        hook("pre-receive", """
                refuse() { echo "error: GH013: Repository rule violations found. $1" >&2; exit 1; }
                while read -r old new ref; do
                  for commit in $(git rev-list "$new" --not --all); do
                    show() { git log -1 --format="$1" "$commit"; }
                    show %s | grep -Eq '^(feat|fix|docs|test|chore|revert)([(].+[)])?: [a-z]' || refuse 'Subjects must be conventional.'
                    show '%(trailers)' | grep -Fqx "$(show 'Signed-off-by: %an <%ae>')" || refuse 'Commits must be signed off.'
                    git -c gpg.ssh.allowedSignersFile=signers verify-commit "$commit" 2>/dev/null || refuse 'Commits must have verified signatures.'
                  done
                done
                """);
    }

    /** Every push is refused as when GitHub runs out of time to see whether it changes a workflow. */
    public void timeOutCheckingWorkflows() {
        hook("pre-receive", """
                echo 'Unable to determine if workflow can be created or updated due to timeout; `workflows` scope may be required.' >&2
                exit 1
                """);
    }

    /** Lifts the branch rule. */
    public void lift() {
        hook("pre-receive", "");
    }

    private void hook(String name, String script) {
        write("hooks/" + name, "#!/bin/sh\n" + script).toFile().setExecutable(true);
    }

    private Path write(String name, String text) {
        try {
            Files.createDirectories(repository.resolve("hooks"));
            return Files.writeString(repository.resolve(name), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
