package io.reviewloop.ui.cli;

import io.reviewloop.platform.Diagnosis;
import io.reviewloop.platform.Problem;
import io.reviewloop.ui.plugin.CopilotPlugin;
import io.reviewloop.ui.plugin.PluginLaunchCommand;
import io.reviewloop.ui.plugin.PluginStatusCheck;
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

    static CommandLine create(ProcessContext processContext) {
        return new CommandLine(new PluginCommand())
                .addSubcommand(new Install(processContext))
                .addSubcommand(new Uninstall(processContext))
                .addSubcommand(new StatusSubcommand(processContext));
    }

    /**
     * Checks the plugin for a Copilot CLI that is started in the current folder. It needs no running service, and
     * changes nothing.
     */
    static List<Diagnosis> status(ProcessContext processContext, Path dataFolder) {
        var status = new PluginStatusCheck(plugin(processContext), processContext.home(), processContext.folder());
        try {
            return status.check(new McpHttpClient(() -> ServiceEndpoint.find(processContext, dataFolder))
                    .serviceVersion()
                    .orElse(null));
        } catch (CommandException refused) {
            return Stream.concat(
                            status.check(null).stream(),
                            Stream.of(Diagnosis.failure(
                                    PluginStatusCheck.CHECK,
                                    "The plugin's tools cannot use the service.",
                                    String.valueOf(refused.getMessage()))))
                    .toList();
        }
    }

    static CopilotPlugin plugin(ProcessContext processContext) {
        return new CopilotPlugin(processContext
                .variable("COPILOT_HOME")
                .map(processContext::path)
                .orElse(processContext.home().resolve(".copilot"))
                .normalize());
    }

    private abstract static class ModifyingSubcommand extends ClientCommand {
        ModifyingSubcommand(ProcessContext processContext) {
            super(processContext);
        }

        abstract List<CopilotPlugin.Change> change(CopilotPlugin plugin);

        abstract String resultMessage(CopilotPlugin plugin);

        @Override
        final int run(ServiceApiClient client) {
            CopilotPlugin plugin = plugin(processContext);
            List<CopilotPlugin.Change> changes;
            try {
                changes = change(plugin);
            } catch (Problem problem) {
                throw new CommandException(String.valueOf(problem.getMessage()));
            }
            if (json) {
                ObjectNode result = JsonTrees.object();
                ArrayNode list = result.putArray("changes");
                changes.forEach(change ->
                        list.addObject().put("action", change.action()).put("what", change.what()));
                out.json(result);
            } else {
                changes.forEach(change -> out.line("%-8s %s".formatted(change.action(), change.what())));
                out.line((changes.isEmpty() ? "Nothing to change. " : "") + resultMessage(plugin));
            }
            return ExitCode.OK;
        }
    }

    @Command(name = "install", description = "Installs or updates the plugin: the skill and the MCP tools.")
    private static final class Install extends ModifyingSubcommand {
        @Option(
                names = "--guard",
                negatable = true,
                description =
                        "Also put every tool call of your own sessions to the guard. Default: as it was, and off at first.")
        private @Nullable Boolean guard;

        Install(ProcessContext processContext) {
            super(processContext);
        }

        @Override
        List<CopilotPlugin.Change> change(CopilotPlugin plugin) {
            return plugin.install(
                    PluginLaunchCommand.ofThisProcess(dataFolder()), guard == null ? plugin.hasGuardHook() : guard);
        }

        @Override
        String resultMessage(CopilotPlugin plugin) {
            return "New Copilot CLI sessions have the plugin. "
                    + (plugin.hasGuardHook()
                            ? "The guard checks their tool calls while the service is up."
                            : "Add --guard to have the guard check their tool calls.");
        }
    }

    @Command(name = "uninstall", description = "Removes the plugin, and nothing else.")
    private static final class Uninstall extends ModifyingSubcommand {
        Uninstall(ProcessContext processContext) {
            super(processContext);
        }

        @Override
        List<CopilotPlugin.Change> change(CopilotPlugin plugin) {
            return plugin.uninstall();
        }

        @Override
        String resultMessage(CopilotPlugin plugin) {
            return "New Copilot CLI sessions are without the plugin.";
        }
    }

    @Command(
            name = "status",
            description = "Checks the plugin, its version, and whatever shadows it. Exits with 1 on a failure.")
    private static final class StatusSubcommand extends ClientCommand {
        StatusSubcommand(ProcessContext processContext) {
            super(processContext);
        }

        @Override
        int run(ServiceApiClient client) {
            List<Diagnosis> diagnoses = status(processContext, dataFolder());
            if (json) {
                ObjectNode result = JsonTrees.object();
                ArrayNode list = result.putArray("notes");
                diagnoses.forEach(diagnosis -> list.addObject()
                        .put("level", diagnosis.level().name())
                        .put("message", diagnosis.message())
                        .put("remedy", diagnosis.remedy()));
                out.json(result);
            } else {
                diagnoses.forEach(diagnosis -> out.line("%-8s %s %s"
                        .formatted(diagnosis.level(), diagnosis.message(), diagnosis.remedy())
                        .strip()));
            }
            return diagnoses.stream().anyMatch(diagnosis -> diagnosis.level() == Diagnosis.Level.FAILURE)
                    ? ExitCode.SOFTWARE
                    : ExitCode.OK;
        }
    }
}
