package io.reviewloop.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.InlineComment;
import io.reviewloop.sandbox.ScriptedWorker;

/**
 * A review comment on the line that contains {@code anchor}, with the rubric rule that the judge cites for it, and the
 * fixer's edit.
 */
record ScriptedFinding(String path, String anchor, String comment, String rule, ScriptedWorker.Edit edit) {
    /** In each text, {@code $} stands for the store's name. */
    static ScriptedFinding replacing(String store, String rule, String comment, String old, String replacement) {
        String path = SampleCodebase.sourcePath(store + "Store");
        String from = old.replace("$", store);
        return new ScriptedFinding(
                path,
                from.lines().findFirst().orElseThrow(),
                comment.replace("$", store),
                rule,
                task -> task.replace(path, from, replacement.replace("$", store)));
    }

    /** Returns a copy whose fix also adds {@code member} to the class in {@code file}. */
    ScriptedFinding adding(String file, String member) {
        return new ScriptedFinding(path, anchor, comment, rule, task -> {
            edit.make(task);
            task.replace(file, "\n}\n", "\n\n" + member.indent(4) + "}\n");
        });
    }

    InlineComment raiseOn(FakePullRequest pr) {
        pr.worker().judges(comment, rule, "As the rubric has it.");
        pr.worker().fixes(comment, "Done as asked.", edit);
        String text = pr.file(path);
        assertThat(text).contains(anchor);
        return InlineComment.on(
                path, (int) text.substring(0, text.indexOf(anchor) + 1).lines().count(), comment);
    }
}
