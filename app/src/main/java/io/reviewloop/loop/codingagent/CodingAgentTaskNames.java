package io.reviewloop.loop.codingagent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.reviewloop.loop.Loop;
import io.reviewloop.worker.Worker;
import io.reviewloop.workspace.Patch;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.util.DigestUtils;

/** Derives the keys, branch names and file names of coding agent tasks, alike on every node and after a restart. */
final class CodingAgentTaskNames {
    private CodingAgentTaskNames() {}

    /** Returns the key for fixing these findings, after a fix that failed verification if there was one. */
    static String workKey(List<Worker.Assignment> assignments, @Nullable String failedFix) {
        List<String> findings = assignments.stream()
                .map(Worker.Assignment::finding)
                .map(finding -> finding.id() + " " + finding.revision() + " "
                        + finding.remark().body())
                .sorted()
                .toList();
        return digest(findings + (failedFix == null ? "" : " after " + failedFix));
    }

    /** Returns the part of a patch that stays the same when it is moved onto a later commit. */
    static String changedLines(Patch patch) {
        return patch.text()
                .lines()
                .filter(line -> line.startsWith("+") || line.startsWith("-"))
                .collect(joining("\n"));
    }

    /** Returns the key for doing the work again because the first diff no longer applies. */
    static String keyAfterConflict(String workKey, String tree) {
        return digest(workKey + " on " + tree);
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
