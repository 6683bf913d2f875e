package io.reviewloop.cli;

import static io.reviewloop.cli.Json.text;

import io.reviewloop.model.Prose;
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

    static CommandLine with(Shell shell) {
        return new CommandLine(new GuardCommand())
                .addSubcommand(new Listing(shell))
                .addSubcommand(new Grant(shell))
                .addSubcommand(new Dismiss(shell))
                .addSubcommand(new Withdraw(shell))
                .addSubcommand(new Restrict(shell))
                .addSubcommand(new Release(shell))
                .addSubcommand(new HookCommand(shell));
    }

    private abstract static class Reporting extends ClientCommand {
        Reporting(Shell shell) {
            super(shell);
        }

        final int standing(JsonNode standing) {
            if (json) {
                out.json(standing);
                return ExitCode.OK;
            }
            standing.path("held").forEach(this::describe);
            standing.path("granted").forEach(this::describe);
            standing.path("quarantines")
                    .forEach(each -> out.line(
                            Screen.Style.RED,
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

        final int decision(JsonNode refusal) {
            if (json) {
                out.json(refusal);
            } else {
                describe(refusal);
            }
            return ExitCode.OK;
        }

        private void describe(JsonNode refusal) {
            out.line(
                    Screen.Style.BOLD,
                    "%s  %s%s  rule %s, for %s in %s"
                            .formatted(
                                    text(refusal, "id"),
                                    text(refusal, "state"),
                                    refusal.hasNonNull("expiresAt")
                                            ? " until " + Prose.time(Instant.parse(text(refusal, "expiresAt")))
                                            : "",
                                    text(refusal, "rule"),
                                    text(refusal, "worker"),
                                    refusal.hasNonNull("loopId")
                                            ? "loop " + refusal.path("loopId").asLong()
                                            : text(refusal, "workspace")));
            out.block("  ", text(refusal, "tool") + " " + text(refusal, "arguments"));
        }
    }

    private static String path(String id, String action) {
        if (!id.strip().matches("[\\w-]{1,60}")) {
            throw new Failure("That is not a decision id. `reviewloop guard list` shows those of the held calls.");
        }
        return "/guard/decisions/%s/%s".formatted(id.strip(), action);
    }

    @Command(name = "list", description = "Lists held calls, the exceptions in force, and quarantines.")
    static final class Listing extends Reporting {
        Listing(Shell shell) {
            super(shell);
        }

        @Override
        int run(Client client) {
            return standing(client.get("/guard"));
        }
    }

    @Command(name = "grant", description = "Lets a held call pass, for the same caller in the same loop or workspace.")
    static final class Grant extends Reporting {
        @Parameters(paramLabel = "DECISION", description = "The id that the refusal gave.")
        private String id = "";

        @Option(names = "--minutes", description = "How long the exception lasts, up to a day. Default: 60.")
        private @Nullable Integer minutes;

        Grant(Shell shell) {
            super(shell);
        }

        @Override
        int run(Client client) {
            return decision(client.post(path(id, "grant"), Json.object().put("minutes", minutes)));
        }
    }

    @Command(name = "dismiss", description = "Leaves a held call refused.")
    static final class Dismiss extends Reporting {
        @Parameters(paramLabel = "DECISION", description = "The id that the refusal gave.")
        private String id = "";

        Dismiss(Shell shell) {
            super(shell);
        }

        @Override
        int run(Client client) {
            return decision(client.post(path(id, "dismiss"), Json.object()));
        }
    }

    @Command(name = "withdraw", description = "Ends the exception that was granted for a held call.")
    static final class Withdraw extends Reporting {
        @Parameters(paramLabel = "DECISION", description = "The id of the granted call.")
        private String id = "";

        Withdraw(Shell shell) {
            super(shell);
        }

        @Override
        int run(Client client) {
            return decision(client.post(path(id, "withdraw"), Json.object()));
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
            return Json.object().put("repository", repository).put("worker", worker);
        }
    }

    @Command(name = "quarantine", description = "Restricts a repository or a worker to read-only tools.")
    static final class Restrict extends Reporting {
        @ArgGroup(multiplicity = "1")
        private Subject subject = new Subject();

        @Option(names = "--reason", paramLabel = "TEXT", description = "Why. A loop that hands off for it posts this.")
        private @Nullable String reason;

        Restrict(Shell shell) {
            super(shell);
        }

        @Override
        int run(Client client) {
            return standing(client.post("/guard/quarantine", subject.json().put("reason", reason)));
        }
    }

    @Command(
            name = "release",
            description = "Lifts a quarantine. Loops that handed off for it go on once they are resumed.")
    static final class Release extends Reporting {
        @ArgGroup(multiplicity = "1")
        private Subject subject = new Subject();

        Release(Shell shell) {
            super(shell);
        }

        @Override
        int run(Client client) {
            return standing(client.post("/guard/release", subject.json()));
        }
    }
}
