package io.reviewloop.ui.cli;

import io.reviewloop.loop.service.ForegroundRunStarter;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.messages.IoErrorText;
import io.reviewloop.platform.process.JvmShutdown;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToIntFunction;
import picocli.CommandLine.ExitCode;

/** Runs a service for the length of one command, and leaves nothing of it behind, also after Ctrl-C. */
record TemporaryService(CommandBackend backend, ProcessContext process) {

    /** The running service. */
    record Connection(ServiceApiClient client, ForegroundRunStarter runs, TemporaryDataFolder folder) {}

    /** Returns the exit status that {@code command} returns. */
    int run(List<String> settings, ToIntFunction<Connection> command) {
        Path parent = process.path(process.variable("TMPDIR").orElse(System.getProperty("java.io.tmpdir")));
        var status = new AtomicInteger();
        try (var unused = new InterruptOnShutdown();
                var folder = TemporaryDataFolder.createIn(parent)) {
            backend.withTrialService(
                    settings,
                    folder.path(),
                    service ->
                            status.set(command.applyAsInt(new Connection(clientFor(service), service.runs(), folder))));
            return status.get();
        } catch (RuntimeException failure) {
            // The failure would blame GitHub, the database or a library for a call that Ctrl-C ended.
            if (JvmShutdown.isInProgress()) {
                return ExitCode.SOFTWARE;
            }
            throw failure;
        } catch (IOException e) {
            throw Problem.invalid("A temporary folder cannot be used (%s). Check TMPDIR and the free disk space."
                    .formatted(IoErrorText.of(e)));
        }
    }

    /** The variables that name another service must not apply. */
    private ServiceApiClient clientFor(CommandBackend.TrialAccess service) {
        Map<String, String> variables = Map.of("REVIEWLOOP_API_TOKEN", service.token());
        return new ServiceApiClient(
                new ProcessContext(variables, process.folder(), process.in(), process.out(), process.err(), false),
                service.dataFolder());
    }
}
