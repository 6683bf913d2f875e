package io.reviewloop.ui.doctor;

import io.reviewloop.platform.DoctorResult;
import io.reviewloop.worker.Worker;
import io.reviewloop.worker.copilot.CopilotCliWorker;
import io.reviewloop.worker.copilot.CopilotSmokeTest;
import io.reviewloop.worker.copilot.QualifiedCopilotCliWorker;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Checks that there is a model to judge and fix with, and that the guard can deny its tool calls. */
public final class WorkerCheck {
    private static final String NAME = "worker";
    private static final String HOOK_CHECK = "guard hook";

    /** Denies the smoke test's harmless file, because a model might not even try what the real policy forbids. */
    public static final String TRIAL_POLICY =
            "rules:\n  - {id: doctor, action: deny, reason: This is a trial of the guard., paths: [word.txt]}\n";

    private WorkerCheck() {}

    /** {@code trialWorker} creates the same worker with {@link #TRIAL_POLICY}. */
    public static void run(Worker worker, Supplier<Worker> trialWorker, Consumer<DoctorResult> report) {
        worker.prepare();
        String warnings = String.join(" ", worker.warnings());
        boolean isCopilot = worker instanceof QualifiedCopilotCliWorker;
        if (!warnings.isEmpty()) {
            // Without Copilot CLI this is only a warning, because the operator may want the rules worker.
            report.accept(DoctorResult.from(
                    NAME,
                    isCopilot ? DoctorResult.Level.FAILURE : DoctorResult.Level.WARNING,
                    warnings.replace(" Then start again.", "")));
        } else {
            report.accept(DoctorResult.ok(
                    NAME,
                    isCopilot
                            ? "Copilot CLI passed its smoke test with each model."
                            : "The %s worker is ready.".formatted(worker.name())));
        }
        report.accept(
                warnings.isEmpty() && trialWorker.get() instanceof QualifiedCopilotCliWorker trial
                        ? checkGuardHook(trial.copilot())
                        : DoctorResult.skipped(
                                HOOK_CHECK, "This check needs a Copilot CLI that passes its smoke test."));
    }

    private static DoctorResult checkGuardHook(CopilotCliWorker worker) {
        try {
            CopilotSmokeTest.expectDenial(worker);
            return DoctorResult.ok(HOOK_CHECK, "Copilot CLI asked the hook about a call, and obeyed its denial.");
        } catch (Worker.TaskFailedException e) {
            return DoctorResult.failure(
                    HOOK_CHECK,
                    String.valueOf(e.getMessage()),
                    "Update Copilot CLI, and check that no policy of your organisation turns hooks off.");
        }
    }
}
