package io.reviewloop.loop.codingagent;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.loop.Loop;
import io.reviewloop.worker.Worker;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.util.DigestUtils;

/**
 * Derives the keys, branch names and file names of coding agent tasks. They are the same after a restart and on every
 * node.
 */
final class CodingAgentTaskNames {
    private CodingAgentTaskNames() {}

    /** Returns a key for the requested work. It excludes the build log, which differs between runs. */
    static String workKey(List<Worker.Assignment> assignments, Worker.@Nullable FailedAttempt failed) {
        List<String> findings = assignments.stream()
                .map(Worker.Assignment::finding)
                .map(finding -> finding.id() + " " + finding.revision() + " "
                        + finding.remark().body())
                .sorted()
                .toList();
        return digest(
                findings + (failed == null ? "" : " after " + failed.patch().text()));
    }

    /**
     * Returns the key for doing the work again because the first diff no longer applies. It excludes the tree, so that
     * each further push does not pay for another task.
     */
    static String keyAfterConflict(String workKey) {
        return digest(workKey + " after a conflict");
    }

    /** Returns the key for retrying the work after a task gave no usable result. */
    static String keyForRetry(String workKey) {
        return digest(workKey + " retried");
    }

    static String scratchBranch(Loop loop, String workKey) {
        // The creation time distinguishes the loops of services that share a repository but not a database.
        return "reviewloop/scratch-%d-%s"
                .formatted(loop.ref().number(), digest(loop.createdAt() + " " + loop.run() + " " + workKey));
    }

    /** Returns the name of the agent's report file, chosen so that no repository already has it. */
    static String reportFile(String scratchBranch) {
        return scratchBranch.replace('/', '-') + ".json";
    }

    private static String digest(String text) {
        return DigestUtils.md5DigestAsHex(text.getBytes(UTF_8)).substring(0, 16);
    }
}
