package io.reviewloop.ui.cli;

import io.reviewloop.access.NamedToken;
import io.reviewloop.platform.messages.TextFormat;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(name = "token", description = "Makes, lists and revokes named API tokens.")
final class TokenCommand {
    private TokenCommand() {}

    static CommandLine create(ProcessContext processContext) {
        return new CommandLine(new TokenCommand())
                .addSubcommand(new Create(processContext))
                .addSubcommand(new ListSubcommand(processContext))
                .addSubcommand(new Revoke(processContext));
    }

    private static String describe(JsonNode token) {
        return "%d  %s  %s  of %s, %s"
                .formatted(
                        token.path("id").asLong(),
                        token.path("name").asString(""),
                        token.path("suspended").asBoolean(false)
                                ? "SUSPENDED"
                                : token.path("scope").asString(""),
                        token.at("/owner/login").asString("the operator"),
                        token.path("lastUsedAt")
                                .stringValueOpt()
                                .map(at -> "used " + TextFormat.time(Instant.parse(at)))
                                .orElse("never used"));
    }

    @Command(name = "create", description = "Makes a token with your own permissions, and prints its secret, once.")
    static final class Create extends ClientCommand {
        @Parameters(paramLabel = "NAME", description = "What the record calls it, such as laptop or nightly-ci.")
        private String name = "";

        @Option(names = "--scope", paramLabel = "SCOPE", description = "read or full. Default: read.")
        private NamedToken.Scope scope = NamedToken.Scope.READ;

        Create(ProcessContext processContext) {
            super(processContext);
        }

        @Override
        int run(ServiceApiClient client) {
            JsonNode created =
                    client.post("/tokens", JsonTrees.object().put("name", name).put("scope", scope.name()));
            if (json) {
                out.json(created);
            } else {
                // Print only the secret on standard output, so that a script can capture it.
                out.line(created.path("secret").asString(""));
                err.line("Made the token %s, with the scope %s. Keep its secret now: it is not shown again."
                        .formatted(name, scope));
            }
            return ExitCode.OK;
        }
    }

    @Command(name = "list", description = "Lists your tokens, or for an operator everybody's.")
    static final class ListSubcommand extends ClientCommand {
        ListSubcommand(ProcessContext processContext) {
            super(processContext);
        }

        @Override
        int run(ServiceApiClient client) {
            List<JsonNode> tokens = client.getAllPages("/tokens", Map.of());
            if (json) {
                out.json(JsonTrees.page(tokens));
            } else if (tokens.isEmpty()) {
                err.line("There are no named tokens. `reviewloop token create NAME` makes one.");
            } else {
                tokens.forEach(token -> out.line(describe(token)));
            }
            return ExitCode.OK;
        }
    }

    @Command(name = "revoke", description = "Revokes a token, at once.")
    static final class Revoke extends ClientCommand {
        @Parameters(paramLabel = "ID", description = "Its number, as `reviewloop token list` shows it.")
        private long id;

        Revoke(ProcessContext processContext) {
            super(processContext);
        }

        @Override
        int run(ServiceApiClient client) {
            JsonNode revoked = client.post("/tokens/" + id + "/revoke", JsonTrees.object());
            if (json) {
                out.json(revoked);
            } else {
                out.line("Revoked the token %s.".formatted(revoked.path("name").asString("")));
            }
            return ExitCode.OK;
        }
    }
}
