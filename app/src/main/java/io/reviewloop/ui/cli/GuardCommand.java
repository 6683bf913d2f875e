package io.reviewloop.ui.cli;

import static io.reviewloop.ui.cli.JsonTrees.text;

import io.reviewloop.platform.messages.TextFormat;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(name = "guard", description = "Answers held tool calls, withdraws exceptions, and sets and lifts quarantines.")
final class GuardCommand {
    private GuardCommand() {}

    static CommandLine create(ProcessContext processContext) {
        return new CommandLine(new GuardCommand())
                .addSubcommand(new ListSubcommand(processContext))
                .addSubcommand(new Grant(processContext))
                .addSubcommand(new Dismiss(processContext))
                .addSubcommand(new Withdraw(processContext))
                .addSubcommand(new QuarantineSubcommand(processContext))
                .addSubcommand(new Release(processContext))
                .addSubcommand(new GuardHookCommand(processContext));
    }

    private abstract static class GuardSubcommand extends ClientCommand {
        GuardSubcommand(ProcessContext processContext) {
            super(processContext);
        }

        final int guardStatus(JsonNode standing) {
            if (json) {
                out.json(standing);
                return ExitCode.OK;
            }
            standing.path("held").forEach(this::describe);
            standing.path("granted").forEach(this::describe);
            standing.path("quarantines")
                    .forEach(each -> out.line(
                            TerminalPrinter.Style.RED,
                            "The %s %s is in quarantine. %s"
                                    .formatted(
                                            text(each, "kind").toLowerCase(Locale.ROOT),
                                            text(each, "name"),
                                            text(each, "reason"))));
            if (standing.path("held").isEmpty() && standing.path("quarantines").isEmpty()) {
                out.line("No call is held, and nothing is in quarantine.");
            }
            return ExitCode.OK;
        }

        final int printDecision(JsonNode denial) {
            if (json) {
                out.json(denial);
            } else {
                describe(denial);
            }
            return ExitCode.OK;
        }

        private void describe(JsonNode denial) {
            out.line(
                    TerminalPrinter.Style.BOLD,
                    "%s  %s%s  rule %s, for %s in %s"
                            .formatted(
                                    text(denial, "id"),
                                    text(denial, "state"),
                                    denial.hasNonNull("expiresAt")
                                            ? " until " + TextFormat.time(Instant.parse(text(denial, "expiresAt")))
                                            : "",
                                    text(denial, "rule"),
                                    text(denial, "worker"),
                                    denial.hasNonNull("loopId")
                                            ? "loop " + denial.path("loopId").asLong()
                                            : text(denial, "workspace")));
            out.block("  ", text(denial, "tool") + " " + text(denial, "arguments"));
        }
    }

    private static String path(String id, String action) {
        if (!id.strip().matches("[\\w-]{1,60}")) {
            throw new CommandException(
                    "That is not a decision id. `reviewloop guard list` shows those of the held calls.");
        }
        return "/guard/decisions/%s/%s".formatted(id.strip(), action);
    }

    @Command(name = "list", description = "Lists held calls, the exceptions in force, and quarantines.")
    static final class ListSubcommand extends GuardSubcommand {
        ListSubcommand(ProcessContext processContext) {
            super(processContext);
        }

        @Override
        int run(ServiceApiClient client) {
            return guardStatus(client.get("/guard"));
        }
    }

    @Command(name = "grant", description = "Lets a held call pass, for the same caller in the same loop or workspace.")
    static final class Grant extends GuardSubcommand {
        @Parameters(paramLabel = "DECISION", description = "The id that the refusal gave.")
        private String id = "";

        @Option(names = "--minutes", description = "How long the exception lasts, up to a day. Default: 60.")
        private @Nullable Integer minutes;

        Grant(ProcessContext processContext) {
            super(processContext);
        }

        @Override
        int run(ServiceApiClient client) {
            return printDecision(
                    client.post(path(id, "grant"), JsonTrees.object().put("minutes", minutes)));
        }
    }

    @Command(name = "dismiss", description = "Leaves a held call refused.")
    static final class Dismiss extends GuardSubcommand {
        @Parameters(paramLabel = "DECISION", description = "The id that the refusal gave.")
        private String id = "";

        Dismiss(ProcessContext processContext) {
            super(processContext);
        }

        @Override
        int run(ServiceApiClient client) {
            return printDecision(client.post(path(id, "dismiss"), JsonTrees.object()));
        }
    }

    @Command(name = "withdraw", description = "Ends the exception that was granted for a held call.")
    static final class Withdraw extends GuardSubcommand {
        @Parameters(paramLabel = "DECISION", description = "The id of the granted call.")
        private String id = "";

        Withdraw(ProcessContext processContext) {
            super(processContext);
        }

        @Override
        int run(ServiceApiClient client) {
            return printDecision(client.post(path(id, "withdraw"), JsonTrees.object()));
        }
    }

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

        @Option(names = "--reason", paramLabel = "TEXT", description = "Why. A loop that hands off for it posts this.")
        private @Nullable String reason;

        QuarantineSubcommand(ProcessContext processContext) {
            super(processContext);
        }

        @Override
        int run(ServiceApiClient client) {
            return guardStatus(client.post("/guard/quarantine", subject.json().put("reason", reason)));
        }
    }

    @Command(
            name = "release",
            description = "Lifts a quarantine. Loops that handed off for it go on once they are resumed.")
    static final class Release extends GuardSubcommand {
        @ArgGroup(multiplicity = "1")
        private Subject subject = new Subject();

        Release(ProcessContext processContext) {
            super(processContext);
        }

        @Override
        int run(ServiceApiClient client) {
            return guardStatus(client.post("/guard/release", subject.json()));
        }
    }
}
