package io.reviewloop.sandbox;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** GitHub's reasons for rejecting a push over HTTP, implemented as git hooks. */
public record FakePushRules(Path repository) {
    /** This variable is set for the hook during a push whose token may change workflows. */
    static final String MAY_PUSH_WORKFLOWS = "MAY_PUSH_WORKFLOWS";

    /**
     * Rejects workflow changes by a token without that permission. This is stricter than GitHub, which accepts a file
     * that another branch already has.
     */
    void guardWorkflows() {
        installHook("update", """
                [ -n "$MAY_PUSH_WORKFLOWS" ] && exit 0
                case $3 in *[!0]*) ;; *) exit 0 ;; esac
                for file in $(git log --format= --name-only --diff-filter=d "$3" --not --all -- .github/workflows); do
                  echo "refusing to allow this token to create or update workflow $file without the workflows permission" >&2
                  exit 1
                done
                """);
    }

    /** Adds a branch rule that rejects every push with this message. */
    public void rejectAll(String rule) {
        write("rule", "error: GH013: Repository rule violations found.\n- " + rule + "\n");
        installHook("pre-receive", "cat rule >&2\nexit 1\n");
    }

    /** Adds a branch rule: each commit must be conventional, signed off by its author, and signed with this key. */
    public void demandConventionalSignedCommits(String sshPublicKey) {
        write("signers", "* " + sshPublicKey);
        installHook("pre-receive", """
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

    /** Rejects every push as GitHub does when its check for changed workflows times out. */
    public void timeOutCheckingWorkflows() {
        installHook("pre-receive", """
                echo 'Unable to determine if workflow can be created or updated due to timeout; `workflows` scope may be required.' >&2
                exit 1
                """);
    }

    public void removeBranchRule() {
        installHook("pre-receive", "");
    }

    private void installHook(String name, String script) {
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
