package io.reviewloop.ui.doctor;

import io.reviewloop.platform.DoctorResult;
import io.reviewloop.worker.Worker;
import io.reviewloop.worker.cli.CliRunner;
import io.reviewloop.worker.cli.CliSmokeTest;
import io.reviewloop.worker.cli.CliWorker;
import io.reviewloop.worker.cli.SmokeTestedCliWorker;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Checks that there is a model to judge and fix with, and that the guard can deny its tool calls. */
public final class WorkerCheck {
    private static final String NAME = "worker";
    private static final String HOOK_CHECK = "guard hook";

    /** Denies the smoke run's harmless file, because a model might not even try what the real policy forbids. */
    public static final String TRIAL_POLICY =
            "rules:\n  - {id: doctor, action: deny, reason: This is a trial of the guard., paths: [word.txt]}\n";

    private WorkerCheck() {}

    /** {@code trialWorker} creates the same worker with {@link #TRIAL_POLICY}. */
    public static void run(Worker worker, Supplier<Worker> trialWorker, Consumer<DoctorResult> report) {
        worker.prepare();
        String warnings = String.join(" ", worker.warnings());
        CliRunner cli = worker instanceof SmokeTestedCliWorker tested
                ? tested.cliWorker().cli()
                : null;
        if (!warnings.isEmpty()) {
            // Without a CLI this is only a warning, because the operator may want the rules worker.
            report.accept(DoctorResult.from(
                    NAME,
                    cli != null ? DoctorResult.Level.FAILURE : DoctorResult.Level.WARNING,
                    warnings.replace(" Then start again.", "")));
        } else {
            report.accept(DoctorResult.ok(
                    NAME, cli != null ? describe(cli) : "The %s worker is ready.".formatted(worker.name())));
        }
        report.accept(
                warnings.isEmpty() && trialWorker.get() instanceof SmokeTestedCliWorker trial
                        ? checkGuardHook(trial.cliWorker())
                        : DoctorResult.skipped(
                                HOOK_CHECK,
                                "This check needs a Copilot CLI, Claude Code or Codex that passes its smoke run."));
    }

    /** Reports what a running service already knows about its worker, at no cost. */
    public static DoctorResult withoutTrial(Worker worker) {
        return worker.warnings().isEmpty()
                ? DoctorResult.skipped(
                        NAME,
                        "The %s worker judges and fixes findings. It was given no test task, because that may cost model calls."
                                .formatted(worker.name()))
                : DoctorResult.warning(NAME, String.join(" ", worker.warnings()), "");
    }

    private static String describe(CliRunner cli) {
        String passed = cli.description().title() + " passed its smoke run with each model.";
        if (!cli.description().confined()) {
            return passed;
        }
        return passed
                + (cli.isConfined()
                        ? " It is confined by bubblewrap."
                        : " It is not confined by bubblewrap, so only its own restrictions keep it inside the worktree.");
    }

    private static DoctorResult checkGuardHook(CliWorker worker) {
        String title = worker.cli().description().title();
        try {
            CliSmokeTest.expectDenial(worker);
            return DoctorResult.ok(HOOK_CHECK, title + " asked the hook about a call, and obeyed its denial.");
        } catch (Worker.TaskFailedException e) {
            return DoctorResult.failure(
                    HOOK_CHECK,
                    String.valueOf(e.getMessage()),
                    "Update %s, and check that no policy of your organisation turns hooks off.".formatted(title));
        }
    }
}
