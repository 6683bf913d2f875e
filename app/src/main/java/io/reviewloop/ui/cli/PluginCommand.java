package io.reviewloop.ui.cli;

import io.reviewloop.platform.DoctorResult;
import io.reviewloop.platform.Lists;
import io.reviewloop.platform.Problem;
import io.reviewloop.ui.plugin.CopilotPlugin;
import io.reviewloop.ui.plugin.PluginLaunchCommand;
import io.reviewloop.ui.plugin.PluginStatusCheck;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "plugin",
        description = "Manages ReviewLoop's plugin for your Copilot CLI, in COPILOT_HOME or ~/.copilot.",
        subcommands = {PluginCommand.Install.class, PluginCommand.Uninstall.class, PluginCommand.StatusSubcommand.class
        })
final class PluginCommand {
    /** Checks the plugin for a Copilot CLI that is started in the current folder. It needs no running service. */
    static List<DoctorResult> status(ProcessContext process, Path dataFolder) {
        var status = new PluginStatusCheck(plugin(process), process.home(), process.folder());
        try {
            return status.check(new McpHttpClient(new ServiceApiClient(process, dataFolder))
                    .serviceVersion()
                    .orElse(null));
        } catch (Problem refused) {
            String remedy = String.valueOf(refused.getMessage());
            var failure =
                    DoctorResult.failure(PluginStatusCheck.CHECK, "The plugin's tools cannot use the service.", remedy);
            return Lists.concat(status.check(null), List.of(failure));
        }
    }

    static CopilotPlugin plugin(ProcessContext process) {
        return new CopilotPlugin(process.variable("COPILOT_HOME")
                .map(process::path)
                .orElse(process.home().resolve(".copilot"))
                .normalize());
    }

    abstract static class ModifyingSubcommand extends ClientCommand {
        final int printChanges(List<CopilotPlugin.Change> changes, String result) {
            return print(JsonTrees.object().putPOJO("changes", changes), () -> {
                changes.forEach(change -> out.line("%-8s %s".formatted(change.action(), change.what())));
                out.line((changes.isEmpty() ? "Nothing to change. " : "") + result);
            });
        }
    }

    @Command(name = "install", description = "Installs or updates the plugin: the skill and the MCP tools.")
    static final class Install extends ModifyingSubcommand {
        @Option(
                names = "--guard",
                negatable = true,
                description =
                        "Also have the guard check every tool call of your own sessions. Default: unchanged, or off for a new installation.")
        private @Nullable Boolean guard;

        @Override
        int run(ServiceApiClient client) {
            boolean guarded = guard == null ? plugin(process).hasGuardHook() : guard;
            var changes = plugin(process).install(PluginLaunchCommand.ofThisProcess(dataFolder()), guarded);
            String aboutGuard = guarded
                    ? "The guard checks their tool calls while the service is up."
                    : "Add --guard to have the guard check their tool calls.";
            return printChanges(changes, "New Copilot CLI sessions have the plugin. " + aboutGuard);
        }
    }

    @Command(name = "uninstall", description = "Removes the plugin, and nothing else.")
    static final class Uninstall extends ModifyingSubcommand {
        @Override
        int run(ServiceApiClient client) {
            return printChanges(plugin(process).uninstall(), "New Copilot CLI sessions do not have the plugin.");
        }
    }

    @Command(
            name = "status",
            description =
                    "Checks the plugin, its version, and any configuration that overrides it. Exits with 1 on a failure.")
    static final class StatusSubcommand extends ClientCommand {
        @Override
        int run(ServiceApiClient client) {
            List<DoctorResult> diagnoses = status(process, dataFolder());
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
            return diagnoses.stream().anyMatch(diagnosis -> diagnosis.level() == DoctorResult.Level.FAILURE)
                    ? ExitCode.SOFTWARE
                    : ExitCode.OK;
        }
    }
}
