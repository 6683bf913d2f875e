package io.reviewloop.ui.cli;

import static io.reviewloop.ui.cli.JsonTrees.text;

import io.reviewloop.platform.Problem;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.ui.cli.TerminalPrinter.Style;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "guard",
        description = "Grants or dismisses held tool calls, withdraws grants, and sets and lifts quarantines.",
        subcommands = {
            GuardCommand.ListSubcommand.class,
            GuardCommand.Grant.class,
            GuardCommand.Dismiss.class,
            GuardCommand.Withdraw.class,
            GuardCommand.QuarantineSubcommand.class,
            GuardCommand.Release.class,
            GuardHookCommand.class
        })
final class GuardCommand {
    private abstract static class GuardSubcommand extends ClientCommand {
        final int printGuard(JsonNode guard) {
            return print(guard, () -> describeGuard(guard));
        }

        private void describeGuard(JsonNode guard) {
            guard.path("held").forEach(this::describe);
            guard.path("granted").forEach(this::describe);
            for (JsonNode each : guard.path("quarantines")) {
                String subject = text(each, "kind").toLowerCase(Locale.ROOT) + " " + text(each, "name");
                out.line(Style.RED, "The %s is in quarantine. %s".formatted(subject, text(each, "reason")));
            }
            LoopPrinter.printWarnings(out, guard);
            if (guard.path("held").isEmpty() && guard.path("quarantines").isEmpty()) {
                out.line("No call is held, and nothing is in quarantine.");
            }
        }

        final void describe(JsonNode denial) {
            String state = text(denial, "state");
            if (denial.hasNonNull("expiresAt")) {
                state += " until " + TextFormat.time(Instant.parse(text(denial, "expiresAt")));
            }
            String place = denial.hasNonNull("loopId") ? "loop " + text(denial, "loopId") : text(denial, "workspace");
            String heading = "%s  %s  rule %s, for %s in %s"
                    .formatted(text(denial, "id"), state, text(denial, "rule"), text(denial, "worker"), place);
            out.line(Style.BOLD, heading);
            out.block("  ", text(denial, "tool") + " " + text(denial, "arguments"));
        }
    }

    /** The base class of the commands that answer one held call. Each calls the route of the same name. */
    private abstract static class DecisionSubcommand extends GuardSubcommand {
        @Parameters(paramLabel = "DECISION", description = "The id from the guard's denial.")
        private String id = "";

        ObjectNode request() {
            return JsonTrees.object();
        }

        @Override
        final int run(ServiceApiClient client) {
            if (!id.strip().matches("[\\w-]{1,60}")) {
                throw Problem.invalid(
                        "That is not a decision id. `reviewloop guard list` shows the ids of the held calls.");
            }
            JsonNode denial = client.post("/guard/decisions/%s/%s".formatted(id.strip(), spec.name()), request());
            return print(denial, () -> describe(denial));
        }
    }

    @Command(name = "list", description = "Lists held calls, active grants and quarantines.")
    static final class ListSubcommand extends GuardSubcommand {
        @Override
        int run(ServiceApiClient client) {
            return printGuard(client.get("/guard"));
        }
    }

    @Command(name = "grant", description = "Allows a held call, for the same caller in the same loop or workspace.")
    static final class Grant extends DecisionSubcommand {
        @Option(names = "--minutes", description = "How long the grant lasts, up to a day. Default: 60.")
        private @Nullable Integer minutes;

        @Override
        ObjectNode request() {
            return JsonTrees.object().put("minutes", minutes);
        }
    }

    @Command(name = "dismiss", description = "Dismisses a held call, which stays denied.")
    static final class Dismiss extends DecisionSubcommand {}

    @Command(name = "withdraw", description = "Withdraws the grant for a held call.")
    static final class Withdraw extends DecisionSubcommand {}

    static final class Subject {
        @Option(names = "--repository", paramLabel = "OWNER/REPO", required = true, description = "A repository.")
        private @Nullable String repository;

        @Option(
                names = "--worker",
                paramLabel = "NAME",
                required = true,
                description = "The service's worker, or cli:USER for a person's own CLI.")
        private @Nullable String worker;

        ObjectNode json() {
            return JsonTrees.object().put("repository", repository).put("worker", worker);
        }
    }

    @Command(name = "quarantine", description = "Restricts a repository or a worker to read-only tools.")
    static final class QuarantineSubcommand extends GuardSubcommand {
        @ArgGroup(multiplicity = "1")
        private Subject subject = new Subject();

        @Option(
                names = "--reason",
                paramLabel = "TEXT",
                description = "The reason, which a loop posts if the quarantine makes it hand off.")
        private @Nullable String reason;

        @Override
        int run(ServiceApiClient client) {
            return printGuard(client.post("/guard/quarantine", subject.json().put("reason", reason)));
        }
    }

    @Command(
            name = "release",
            description = "Lifts a quarantine. Loops that handed off because of it continue when they are resumed.")
    static final class Release extends GuardSubcommand {
        @ArgGroup(multiplicity = "1")
        private Subject subject = new Subject();

        @Override
        int run(ServiceApiClient client) {
            return printGuard(client.post("/guard/release", subject.json()));
        }
    }
}
