package io.reviewloop.live;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.live.LiveSettings.Variable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import tools.jackson.databind.JsonNode;

/** Manages the branches that the tests push. It writes to no other branch, and deletes its own when it is closed. */
final class ScratchRepository implements AutoCloseable {
    /** The file that every pull request adds. */
    static final String FILE = "reviewloop-live/fare.py";

    static final String CONTENT = "def fare(age):\n    if age < 12:\n        return 0\n    return 5\n";

    /** {@code firstCommit} is the head that the pull request was opened with. */
    record PullRequest(String id, String branch, String firstCommit) {}

    private final ContractTestTarget target;
    private final WorkingCopy git;
    private final String id;
    private final String base;
    private final List<String> branches = new ArrayList<>();

    ScratchRepository(ContractTestTarget target, Path folder) throws IOException {
        this.target = target;
        LiveSettings settings = target.settings();
        JsonNode repository = new ContractTestApiClient(settings, settings.get(Variable.TOKEN))
                .data(
                        "query($owner: String!, $name: String!) { repository(owner: $owner, name: $name) { id defaultBranchRef { name } } }",
                        Map.of("owner", settings.owner(), "name", settings.repositoryName()))
                .path("repository");
        assertThat(repository.hasNonNull("defaultBranchRef"))
                .withFailMessage("%s is empty. Give it a first commit, such as a README.", settings.repositoryUrl())
                .isTrue();
        id = repository.path("id").stringValue();
        base = repository.at("/defaultBranchRef/name").stringValue();
        git = WorkingCopy.cloneInto(folder, settings);
    }

    PullRequest openPullRequest(Map<String, String> otherFiles) {
        Map<String, String> files = new HashMap<>(otherFiles);
        files.put(FILE, CONTENT);
        String branch = "reviewloop-live/" + UUID.randomUUID();
        String commit = git.commit(WorkingCopy.DEFAULT_BRANCH, files);
        // Recorded first, because a push can take effect and still fail.
        branches.add(branch);
        git.push(commit, branch);
        return new PullRequest(target.openPullRequest(branch, base, id), branch, commit);
    }

    /** Pushes a second commit, which gives {@link #FILE} this content, and returns its id. */
    String push(PullRequest pullRequest, String content) {
        String commit = git.commit(pullRequest.firstCommit(), Map.of(FILE, content));
        git.push(commit, pullRequest.branch());
        return commit;
    }

    /** Replaces the branch with one commit, which gives {@link #FILE} this content, and returns its id. */
    String forcePush(PullRequest pullRequest, String content) {
        String commit = git.commit(WorkingCopy.DEFAULT_BRANCH, Map.of(FILE, content));
        git.forcePush(commit, pullRequest.branch());
        target.afterForcePush(pullRequest.id(), commit);
        return commit;
    }

    @Override
    public void close() {
        List<String> pushed =
                git.remoteBranches().stream().filter(branches::contains).toList();
        if (!pushed.isEmpty()) {
            git.deleteBranches(pushed);
        }
    }
}
