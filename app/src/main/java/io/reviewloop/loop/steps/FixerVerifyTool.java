package io.reviewloop.loop.steps;

import io.reviewloop.platform.ids.TreeId;
import io.reviewloop.platform.ids.TreeIsh;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.worker.VerifyTool;
import io.reviewloop.workspace.build.ChangeVerifier;
import io.reviewloop.workspace.build.ChangeVerifier.Outcome;
import io.reviewloop.workspace.build.Verification;
import io.reviewloop.workspace.git.GitMirror;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.Lock;
import java.util.function.Supplier;

/** Builds one fix task's edits with the round's verifier, which therefore does not build the same tree again. */
final class FixerVerifyTool implements VerifyTool {
    private final ChangeVerifier verifier;
    private final Lock buildLock;
    private final GitMirror mirror;
    private final TreeIsh base;
    private final Supplier<TreeId> editedTree;
    private int runs;
    private int callsInProgress;
    private long busySince;
    private Duration finishedCalls = Duration.ZERO;

    /**
     * Creates the tool for a fixer that starts from {@code base}.
     *
     * @param buildLock is shared by the round's fixers, because the loop's work slot allows one build at a time
     */
    FixerVerifyTool(
            ChangeVerifier verifier, Lock buildLock, GitMirror mirror, TreeIsh base, Supplier<TreeId> editedTree) {
        this.verifier = verifier;
        this.buildLock = buildLock;
        this.mirror = mirror;
        this.base = base;
        this.editedTree = editedTree;
    }

    @Override
    public String run() {
        startTiming();
        try {
            buildLock.lockInterruptibly();
            try {
                return build();
            } finally {
                buildLock.unlock();
            }
        } catch (InterruptedException e) {
            throw new CancellationException("Interrupted while waiting for another fixer's build");
        } finally {
            stopTiming();
        }
    }

    private String build() {
        if (runs == MAX_RUNS) {
            return "Nothing was built, because you have used all %d runs.".formatted(MAX_RUNS);
        }
        TreeId tree = editedTree.get();
        if (mirror.stats(base, tree).isEmpty()) {
            return "Nothing was built, because you have changed no file. This did not use a run.";
        }
        runs++;
        return "%s\n\nYou have %s left."
                .formatted(describe(verifier.verify(tree, base)), TextFormat.count(MAX_RUNS - runs, "run"));
    }

    private static String describe(Outcome outcome) {
        if (outcome instanceof Outcome.Stopped stopped) {
            return "Nothing was built, and these edits would be thrown away. "
                    + stopped.why().rationale();
        }
        if (outcome instanceof Outcome.Failed failed) {
            return "FAILED: your edits make `%s` fail.\n%s".formatted(failed.command(), failed.log());
        }
        var acceptable = (Outcome.Acceptable) outcome;
        ChangeVerifier.StillFailing stillFailing = acceptable.stillFailing();
        if (stillFailing != null) {
            return "FAILED, also without your edits. If this has nothing to do with the findings, leave it alone.\n"
                    + stillFailing.log();
        }
        Verification verification = acceptable.verification();
        return verification.result() == Verification.Result.VERIFIED
                ? "PASSED: your edits make no command fail."
                : ("NOT VERIFIED: your edits make no command fail, but no test confirms all of them. "
                                + verification.describeGaps(text -> text))
                        .strip();
    }

    private synchronized void startTiming() {
        if (callsInProgress++ == 0) {
            busySince = System.nanoTime();
        }
    }

    private synchronized void stopTiming() {
        finishedCalls = timeSpent();
        busySince = System.nanoTime();
        callsInProgress--;
    }

    @Override
    public synchronized Duration timeSpent() {
        return callsInProgress == 0 ? finishedCalls : finishedCalls.plusNanos(System.nanoTime() - busySince);
    }
}
