package io.reviewloop.cli;

import io.reviewloop.model.Diagnosis;
import io.reviewloop.model.Problem;
import io.reviewloop.plugin.Launch;
import io.reviewloop.plugin.Plugin;
import io.reviewloop.plugin.PluginStatus;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

@Command(name = "plugin", description = "Puts ReviewLoop into your Copilot CLI, in COPILOT_HOME or ~/.copilot.")
final class PluginCommand {
    private PluginCommand() {}

    static CommandLine with(Shell shell) {
        return new CommandLine(new PluginCommand())
                .addSubcommand(new Install(shell))
                .addSubcommand(new Uninstall(shell))
                .addSubcommand(new Check(shell));
    }

    /** How the plugin stands for a Copilot CLI that is started in the shell's folder. It needs no service, and changes nothing. */
    static List<Diagnosis> status(Shell shell, Path dataFolder) {
        var status = new PluginStatus(plugin(shell), shell.home(), shell.folder());
        try {
            return status.check(new McpClient(() -> Endpoint.find(shell, dataFolder))
                    .serviceVersion()
                    .orElse(null));
        } catch (Failure refused) {
            return Stream.concat(
                            status.check(null).stream(),
                            Stream.of(Diagnosis.failure(
                                    PluginStatus.CHECK,
                                    "The plugin's tools cannot use the service.",
                                    String.valueOf(refused.getMessage()))))
                    .toList();
        }
    }

    static Plugin plugin(Shell shell) {
        return new Plugin(shell.variable("COPILOT_HOME")
                .map(shell::path)
                .orElse(shell.home().resolve(".copilot"))
                .normalize());
    }

    private abstract static class Changing extends ClientCommand {
        Changing(Shell shell) {
            super(shell);
        }

        abstract List<Plugin.Change> change(Plugin plugin);

        abstract String outcome(Plugin plugin);

        @Override
        final int run(Client client) {
            Plugin plugin = plugin(shell);
            List<Plugin.Change> changes;
            try {
                changes = change(plugin);
            } catch (Problem problem) {
                throw new Failure(String.valueOf(problem.getMessage()));
            }
            if (json) {
                ObjectNode result = Json.object();
                ArrayNode list = result.putArray("changes");
                changes.forEach(change ->
                        list.addObject().put("action", change.action()).put("what", change.what()));
                out.json(result);
            } else {
                changes.forEach(change -> out.line("%-8s %s".formatted(change.action(), change.what())));
                out.line((changes.isEmpty() ? "Nothing to change. " : "") + outcome(plugin));
            }
            return ExitCode.OK;
        }
    }

    @Command(name = "install", description = "Installs or updates the plugin: the skill and the MCP tools.")
    private static final class Install extends Changing {
        @Option(
                names = "--guard",
                negatable = true,
                description =
                        "Also put every tool call of your own sessions to the guard. Default: as it was, and off at first.")
        private @Nullable Boolean guard;

        Install(Shell shell) {
            super(shell);
        }

        @Override
        List<Plugin.Change> change(Plugin plugin) {
            return plugin.install(Launch.ofThisProcess(dataFolder()), guard == null ? plugin.isGuarded() : guard);
        }

        @Override
        String outcome(Plugin plugin) {
            return "New Copilot CLI sessions have the plugin. "
                    + (plugin.isGuarded()
                            ? "The guard checks their tool calls while the service is up."
                            : "Add --guard to have the guard check their tool calls.");
        }
    }

    @Command(name = "uninstall", description = "Removes the plugin, and nothing else.")
    private static final class Uninstall extends Changing {
        Uninstall(Shell shell) {
            super(shell);
        }

        @Override
        List<Plugin.Change> change(Plugin plugin) {
            return plugin.uninstall();
        }

        @Override
        String outcome(Plugin plugin) {
            return "New Copilot CLI sessions are without the plugin.";
        }
    }

    @Command(
            name = "status",
            description = "Checks the plugin, its version, and whatever shadows it. Exits with 1 on a failure.")
    private static final class Check extends ClientCommand {
        Check(Shell shell) {
            super(shell);
        }

        @Override
        int run(Client client) {
            List<Diagnosis> notes = status(shell, dataFolder());
            if (json) {
                ObjectNode result = Json.object();
                ArrayNode list = result.putArray("notes");
                notes.forEach(note -> list.addObject()
                        .put("level", note.level().name())
                        .put("message", note.message())
                        .put("remedy", note.remedy()));
                out.json(result);
            } else {
                notes.forEach(note -> out.line("%-8s %s %s"
                        .formatted(note.level(), note.message(), note.remedy())
                        .strip()));
            }
            return notes.stream().anyMatch(note -> note.level() == Diagnosis.Level.FAILURE)
                    ? ExitCode.SOFTWARE
                    : ExitCode.OK;
        }
    }
}
