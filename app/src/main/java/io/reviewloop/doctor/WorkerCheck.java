package io.reviewloop.doctor;

import io.reviewloop.model.Diagnosis;
import io.reviewloop.worker.CopilotWorker;
import io.reviewloop.worker.QualifiedWorker;
import io.reviewloop.worker.SmokeRun;
import io.reviewloop.worker.Worker;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Whether there is a model to judge and fix with, and whether the guard can stop it. */
public final class WorkerCheck {
    private static final String NAME = "worker";
    private static final String HOOK = "guard hook";

    /** Denies the file that the smoke run asks for. A model might decline to try what the real policy forbids. */
    public static final String TRIAL_POLICY =
            "rules:\n  - {id: doctor, action: deny, reason: This is a trial of the guard., paths: [word.txt]}\n";

    private WorkerCheck() {}

    /** {@code onTrial} makes the same worker under {@link #TRIAL_POLICY}. */
    public static void examine(Worker worker, Supplier<Worker> onTrial, Consumer<Diagnosis> report) {
        worker.prepare();
        String warnings = String.join(" ", worker.warnings());
        boolean isCopilot = worker instanceof QualifiedWorker;
        if (!warnings.isEmpty()) {
            // With no CLI at all, the rules worker may be what was wanted.
            report.accept(Diagnosis.from(
                    NAME,
                    isCopilot ? Diagnosis.Level.FAILURE : Diagnosis.Level.WARNING,
                    warnings.replace(" Then start again.", "")));
        } else {
            report.accept(Diagnosis.ok(
                    NAME,
                    isCopilot
                            ? "Copilot CLI passed its smoke run with each model."
                            : "The %s worker is ready.".formatted(worker.name())));
        }
        report.accept(
                warnings.isEmpty() && onTrial.get() instanceof QualifiedWorker trial
                        ? denial(trial.copilot())
                        : Diagnosis.skipped(HOOK, "This takes a Copilot CLI that qualifies."));
    }

    private static Diagnosis denial(CopilotWorker worker) {
        try {
            SmokeRun.expectDenial(worker);
            return Diagnosis.ok(HOOK, "Copilot CLI put a call to the hook, and kept to its denial.");
        } catch (Worker.Failure e) {
            return Diagnosis.failure(
                    HOOK,
                    String.valueOf(e.getMessage()),
                    "Update Copilot CLI, and check that no policy of your organisation turns hooks off.");
        }
    }
}
