package io.reviewloop.benchmarks;

import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.InlineComment;
import io.reviewloop.sandbox.ScriptedWorker;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * A reviewer that reports the first instance of a fault that is still in the head, and no other. Once none is left, it
 * raises one matter of style, and then nothing.
 */
final class OneInstanceReviewer {
    private static final String NIT = "[nitpick] Consider a longer name than `db`.";

    private final FakePullRequest pr;
    private final List<ScriptedFinding> instances;
    private final boolean fixesEveryInstance;
    private boolean raisedNit;

    OneInstanceReviewer(FakePullRequest pr, List<ScriptedFinding> instances, boolean fixesEveryInstance) {
        this.pr = pr;
        this.instances = instances;
        this.fixesEveryInstance = fixesEveryInstance;
    }

    /** Each instance is in a file of its own, which only its fix changes. */
    List<ScriptedFinding> remaining() {
        Map<String, String> original = SampleCodebase.pullRequestFiles();
        return instances.stream()
                .filter(instance -> pr.file(instance.path()).equals(original.get(instance.path())))
                .toList();
    }

    CopilotScript review() {
        List<ScriptedFinding> remaining = remaining();
        if (!remaining.isEmpty()) {
            InlineComment comment = remaining.get(0).raiseOn(pr);
            if (fixesEveryInstance) {
                scriptFixOfAll(remaining.get(0), remaining.subList(1, remaining.size()));
            }
            return CopilotScript.findings(comment);
        }
        if (raisedNit) {
            return CopilotScript.clean();
        }
        raisedNit = true;
        pr.worker().judges(NIT, "decline.style", "The name is this project's habit.");
        return CopilotScript.findings(InlineComment.on(instances.get(0).path(), 9, NIT));
    }

    /** The fixer mends only the instances that its prompt lists among the pull request's changed lines. */
    private void scriptFixOfAll(ScriptedFinding reported, List<ScriptedFinding> others) {
        List<Map<String, Object>> places = new CopyOnWriteArrayList<>();
        pr.worker().fixes(reported.comment(), Map.of("summary", "Done as asked.", "alsoFixed", places), task -> {
            reported.edit().make(task);
            places.addAll(fixListed(others, task));
        });
    }

    private static List<Map<String, Object>> fixListed(List<ScriptedFinding> others, ScriptedWorker.Task task)
            throws IOException {
        List<String> prompt = task.input().path("prompt").asString().lines().toList();
        List<Map<String, Object>> places = new ArrayList<>();
        for (ScriptedFinding other : others) {
            String listed = prompt.stream()
                    .dropWhile(line -> !line.equals(other.path()))
                    .takeWhile(line -> !line.isEmpty())
                    .filter(line -> line.contains(other.anchor()))
                    .findFirst()
                    .orElse(null);
            if (listed != null) {
                other.edit().make(task);
                places.add(Map.of("path", other.path(), "line", listed.substring(0, listed.indexOf(':'))));
            }
        }
        return places;
    }
}
