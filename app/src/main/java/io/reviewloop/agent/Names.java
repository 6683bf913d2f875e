package io.reviewloop.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.model.Loop;
import io.reviewloop.model.TreeId;
import io.reviewloop.worker.Worker;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.util.DigestUtils;

/** Names that come out the same after a restart, and on any node. */
final class Names {
    private Names() {}

    /** What is asked for. A build's log is no part of it, since that differs from one run to the next. */
    static String work(List<Worker.Assignment> assignments, Worker.@Nullable FailedAttempt failed) {
        List<String> findings = assignments.stream()
                .map(Worker.Assignment::finding)
                .map(finding -> finding.id() + " " + finding.revision() + " "
                        + finding.remark().body())
                .sorted()
                .toList();
        return digest(
                findings + (failed == null ? "" : " after " + failed.patch().text()));
    }

    /** The same work, for a tree that its first outcome does not fit. */
    static String again(String work, TreeId tree) {
        return digest(work + " on " + tree);
    }

    /** The same work, after a task that gave nothing usable. */
    static String retry(String work) {
        return digest(work + " retried");
    }

    static String branch(Loop loop, String work) {
        // The time keeps apart the loops of services that share a repository but not a database.
        return "reviewloop/scratch-%d-%s"
                .formatted(loop.ref().number(), digest(loop.createdAt() + " " + loop.run() + " " + work));
    }

    /** The file for the agent's report. No repository has it already. */
    static String reportFile(String branch) {
        return branch.replace('/', '-') + ".json";
    }

    private static String digest(String text) {
        return DigestUtils.md5DigestAsHex(text.getBytes(UTF_8)).substring(0, 16);
    }
}
