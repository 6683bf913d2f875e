package io.reviewloop.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.Doctor;
import io.reviewloop.OfflineJudge;
import io.reviewloop.cli.ReviewLoopCommand;
import io.reviewloop.cli.Shell;
import io.reviewloop.worker.Worker;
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
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Runs the command line in this process, in a folder and with variables of its own. */
public final class Terminal {
    public final Map<String, String> environment = new HashMap<>();

    private final Path folder;

    public Terminal(Path folder, Path dataFolder) {
        this.folder = folder;
        environment.put("REVIEWLOOP_DATA_DIR", dataFolder.toString());
    }

    /** With nothing on standard input. */
    public Run run(Object... arguments) {
        return start(arguments).types("").ended();
    }

    public Run start(Object... arguments) {
        var run = new Run();
        var shell = new Shell(
                Map.copyOf(environment),
                folder,
                run.input(),
                new PrintWriter(run.out),
                new PrintWriter(run.err),
                false);
        run.status.completeAsync(
                () -> ReviewLoopCommand.with(
                                (settings, ask) -> {
                                    throw new AssertionError("Only serve may start the service");
                                },
                                Terminal::judge,
                                Doctor::examine,
                                shell)
                        .execute(Stream.of(arguments).map(String::valueOf).toArray(String[]::new)),
                command -> new Thread(command, "command-line").start());
        return run;
    }

    /** Where Copilot CLI is installed, no test may reach a real model through it. */
    private static Worker judge(List<String> settings, Path folder) {
        return OfflineJudge.open(
                Stream.concat(settings.stream(), Stream.of("--reviewloop.worker.copilot.program=no-copilot-in-tests"))
                        .toList(),
                folder);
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

        /** Types this, and ends the input. */
        public Run types(String text) {
            try (keyboard) {
                keyboard.write(text);
                return this;
            } catch (IOException e) {
                throw new IllegalStateException(e);
            }
        }

        public Run says(String words) {
            LoopHandle.eventually(() -> assertThat(out() + err()).contains(words));
            return this;
        }

        private Run ended() {
            status.orTimeout(LoopHandle.PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
            return this;
        }

        public Run exits(int expected) {
            assertThat(ended().status.join()).as("%s%s", out, err).isEqualTo(expected);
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
