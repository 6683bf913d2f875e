package io.reviewloop.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.ApplicationBackend;
import io.reviewloop.loop.eval.Judge;
import io.reviewloop.loop.service.ForegroundRunStarter;
import io.reviewloop.loop.service.LoopService;
import io.reviewloop.platform.DoctorResult;
import io.reviewloop.platform.Lists;
import io.reviewloop.platform.OperatorPrompt;
import io.reviewloop.ui.cli.ProcessContext;
import io.reviewloop.ui.cli.ReviewLoopCommand;
import io.reviewloop.ui.doctor.DoctorRequest;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PipedReader;
import java.io.PipedWriter;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Runs ReviewLoop's command line in this process, with its own working folder and environment variables. */
public final class TestTerminal {
    public final Map<String, String> environment = new HashMap<>();

    /** Whether commands believe that a person is typing. */
    public boolean interactive;

    /** The shared service's, for a command that would start a temporary one. */
    public ForegroundRunStarter runs;

    private final Path folder;
    private final Path dataFolder;

    public TestTerminal(Path folder, Path dataFolder) {
        this.folder = folder;
        this.dataFolder = dataFolder;
        environment.put("REVIEWLOOP_DATA_DIR", dataFolder.toString());
    }

    /** Runs a command with empty standard input, and waits for it to exit. */
    public Run run(Object... arguments) {
        return start(arguments).types("").awaitExit();
    }

    public Run start(Object... arguments) {
        var run = new Run();
        var processContext = new ProcessContext(
                Map.copyOf(environment),
                folder,
                run.input(),
                new PrintWriter(run.out),
                new PrintWriter(run.err),
                interactive);
        run.status.completeAsync(
                () -> new ReviewLoopCommand(new Backend(), processContext)
                        .execute(Stream.of(arguments).map(String::valueOf).toArray(String[]::new)),
                command -> new Thread(command, "command-line").start());
        return run;
    }

    private final class Backend extends ApplicationBackend {
        @Override
        public Optional<LoopService> serve(List<String> settings, OperatorPrompt prompt) {
            throw new AssertionError("Only serve may start the service");
        }

        /** A start takes seconds, so the service that is running stands in. */
        @Override
        public void withTrialService(List<String> settings, Path scratch, Consumer<TrialAccess> client) {
            client.accept(new TrialAccess(dataFolder, environment.get("REVIEWLOOP_API_TOKEN"), runs));
        }

        /** Prevents tests from reaching a real model on a machine that has Copilot CLI. */
        @Override
        public Judge openJudge(List<String> settings, Path folder) {
            return super.openJudge(
                    Lists.concat(
                            withDataFolder(settings),
                            List.of("--reviewloop.worker.copilot.program=no-copilot-in-tests")),
                    folder);
        }

        @Override
        public Optional<Path> runChecks(
                List<String> settings, DoctorRequest request, Path scratch, Consumer<DoctorResult> report)
                throws IOException {
            return super.runChecks(withDataFolder(settings), request, scratch, report);
        }

        /** The developer's own settings file may name a real model. */
        private List<String> withDataFolder(List<String> settings) {
            String option = "--reviewloop.data-dir=";
            return settings.stream().anyMatch(setting -> setting.startsWith(option))
                    ? settings
                    : Lists.concat(settings, List.of(option + dataFolder));
        }
    }

    public static final class Run {
        private final StringWriter out = new StringWriter();
        private final StringWriter err = new StringWriter();
        private final PipedWriter keyboard = new PipedWriter();
        private final CompletableFuture<Integer> status = new CompletableFuture<>();

        private BufferedReader input() {
            try {
                return new BufferedReader(new PipedReader(keyboard));
            } catch (IOException e) {
                throw new IllegalStateException(e);
            }
        }

        /** Writes the text to standard input, and closes it. */
        public Run types(String text) {
            try (keyboard) {
                keyboard.write(text);
                return this;
            } catch (IOException e) {
                throw new IllegalStateException(e);
            }
        }

        public Run awaitOutput(String words) {
            LoopHandle.eventually(() -> assertThat(out() + err()).contains(words));
            return this;
        }

        private Run awaitExit() {
            status.orTimeout(LoopHandle.TIMEOUT.toSeconds(), TimeUnit.SECONDS).join();
            return this;
        }

        public Run exits(int expected) {
            assertThat(awaitExit().status.join()).as("%s%s", out, err).isEqualTo(expected);
            return this;
        }

        public String out() {
            return out.toString();
        }

        public String err() {
            return err.toString();
        }

        public JsonNode json() {
            return JsonMapper.shared().readTree(out());
        }
    }
}
