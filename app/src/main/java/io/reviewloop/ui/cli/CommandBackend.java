package io.reviewloop.ui.cli;

import io.reviewloop.loop.eval.Judge;
import io.reviewloop.loop.service.ForegroundRunStarter;
import io.reviewloop.loop.service.LoopService;
import io.reviewloop.platform.DoctorResult;
import io.reviewloop.platform.OperatorPrompt;
import io.reviewloop.ui.doctor.DoctorRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** What commands do without a running service. {@code settings} are the {@code --setting=value} arguments. */
public interface CommandBackend {
    /** Starts the service, and returns once it is ready. Returns empty if it did not start. */
    Optional<LoopService> serve(List<String> settings, OperatorPrompt prompt);

    /** What a command needs of a temporary service. */
    record TrialAccess(Path dataFolder, String token, ForegroundRunStarter runs) {}

    /** Runs a temporary service in {@code scratch}, for as long as the client takes. */
    void withTrialService(List<String> settings, Path scratch, Consumer<TrialAccess> client);

    /** Throws a {@code Problem} if a setting is unknown or invalid. */
    void checkSettings(List<String> settings);

    /** Creates the judge that the service would use. The judge may keep files in the folder. */
    Judge openJudge(List<String> settings, Path folder);

    /** Runs checks, which may keep files in {@code scratch}, and returns the configured data folder. */
    Optional<Path> runChecks(List<String> settings, DoctorRequest request, Path scratch, Consumer<DoctorResult> report)
            throws IOException;

    /** Copies the database to a file, and returns the number of rows. */
    long backup(Path file, List<String> settings);

    /** Returns the number of rows restored. {@code move} means that no service has run since the backup. */
    long restore(Path file, List<String> settings, boolean move);
}
