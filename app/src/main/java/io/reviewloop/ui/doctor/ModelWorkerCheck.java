package io.reviewloop.ui.doctor;

import io.reviewloop.platform.DoctorResult;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.worker.Worker;
import io.reviewloop.worker.model.ModelWorker;
import java.nio.file.Path;
import java.util.List;

/** Makes a smoke run with each of the {@code model} worker's models. */
public final class ModelWorkerCheck {
    private static final String NAME = "worker";

    private ModelWorkerCheck() {}

    public static List<DoctorResult> run(ModelWorker worker, Path scratch) {
        return worker.modelNames().stream()
                .map(model -> check(worker, model, scratch))
                .toList();
    }

    private static DoctorResult check(ModelWorker worker, String model, Path scratch) {
        try {
            worker.runSmokeTest(model, scratch);
            String passed = "The model %s passed its smoke run.".formatted(model);
            return worker.hasPrice(model)
                    ? DoctorResult.ok(NAME, passed)
                    : DoctorResult.warning(
                            NAME,
                            passed
                                    + " It has no price, so unless its server reports costs, the caps in dollars leave it out and only reviewloop.spend.tokens-per-loop limits it.",
                            "Set price.input and price.output, in dollars for a million tokens, beside its name under reviewloop.worker.model. Give a local model the price 0.");
        } catch (Worker.TaskFailedException e) {
            // The operator runs this command, and needs the provider's own words to correct the set-up.
            String output = TextFormat.truncate(TextFormat.oneLine(e.details().output()), 500);
            String failure = "The model %s failed its smoke run%s."
                    .formatted(model, output.isEmpty() ? "" : " (%s)".formatted(output));
            return e.reason().contains(". ")
                    ? DoctorResult.from(NAME, DoctorResult.Level.FAILURE, failure + " " + e.reason())
                    : DoctorResult.failure(NAME, failure + " " + e.reason(), "Try again, or choose another model.");
        }
    }
}
