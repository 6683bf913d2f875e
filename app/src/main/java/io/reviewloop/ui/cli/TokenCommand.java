package io.reviewloop.ui.cli;

import static io.reviewloop.ui.cli.JsonTrees.text;

import io.reviewloop.access.NamedToken;
import io.reviewloop.platform.messages.TextFormat;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(
        name = "token",
        description = "Creates, lists and revokes named API tokens.",
        subcommands = {TokenCommand.Create.class, TokenCommand.ListSubcommand.class, TokenCommand.Revoke.class})
final class TokenCommand {
    private static String describe(JsonNode token) {
        String scope = token.path("suspended").asBoolean(false) ? "SUSPENDED" : text(token, "scope");
        String owner = token.at("/owner/login").asString("the operator");
        String used = token.hasNonNull("lastUsedAt")
                ? "used " + TextFormat.time(Instant.parse(text(token, "lastUsedAt")))
                : "never used";
        return "%s  %s  %s  of %s, %s".formatted(text(token, "id"), text(token, "name"), scope, owner, used);
    }

    @Command(name = "create", description = "Creates a token with your own permissions, and prints its secret once.")
    static final class Create extends ClientCommand {
        @Parameters(paramLabel = "NAME", description = "Its name in the audit record, such as laptop or nightly-ci.")
        private String name = "";

        @Option(names = "--scope", paramLabel = "SCOPE", description = "read or full. Default: read.")
        private NamedToken.Scope scope = NamedToken.Scope.READ;

        @Override
        int run(ServiceApiClient client) {
            JsonNode created =
                    client.post("/tokens", JsonTrees.object().put("name", name).put("scope", scope.name()));
            return print(created, () -> {
                // Print only the secret on standard output, so that a script can capture it.
                out.line(created.path("secret").asString(""));
                err.line("Created the token %s, with the scope %s. Save its secret now: it is not shown again."
                        .formatted(name, scope));
            });
        }
    }

    @Command(name = "list", description = "Lists your tokens. An operator sees all tokens.")
    static final class ListSubcommand extends ClientCommand {
        @Override
        int run(ServiceApiClient client) {
            List<JsonNode> tokens = client.getAllPages("/tokens", Map.of());
            return print(JsonTrees.page(tokens), () -> {
                if (tokens.isEmpty()) {
                    err.line("There are no named tokens. `reviewloop token create NAME` creates one.");
                }
                tokens.forEach(token -> out.line(describe(token)));
            });
        }
    }

    @Command(name = "revoke", description = "Revokes a token immediately.")
    static final class Revoke extends ClientCommand {
        @Parameters(paramLabel = "ID", description = "Its number, as `reviewloop token list` shows it.")
        private long id;

        @Override
        int run(ServiceApiClient client) {
            JsonNode revoked = client.post("/tokens/" + id + "/revoke");
            return print(revoked, () -> out.line("Revoked the token %s.".formatted(text(revoked, "name"))));
        }
    }
}
