package io.reviewloop.workspace.build;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.ApplicationBackend;
import io.reviewloop.loop.service.LoopService;
import io.reviewloop.platform.DataFolder;
import io.reviewloop.platform.OperatorPrompt;
import io.reviewloop.platform.settings.SettingSources;
import io.reviewloop.startup.SettingsReader;
import io.reviewloop.ui.cli.ProcessContext;
import io.reviewloop.ui.cli.ReviewLoopCommand;
import io.reviewloop.workspace.build.VerificationPlan.Confinement;
import io.reviewloop.workspace.confinement.BuildLauncher;
import io.reviewloop.workspace.confinement.BuildTarget;
import io.reviewloop.workspace.confinement.HostMachine;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.beans.factory.support.StaticListableBeanFactory;

/**
 * Tests {@code serve} on a machine that has no confinement program. Only the build configuration of the service is
 * started.
 */
class HostBuildConsentPromptTest {
    @TempDir
    Path data;

    private BuildLauncher builds;

    /** Runs {@code serve}, and returns what it printed. */
    private String serve(boolean inTerminal, String typed, String... settings) {
        var screen = new StringWriter();
        var out = new PrintWriter(screen);
        var processContext =
                new ProcessContext(Map.of(), data, new BufferedReader(new StringReader(typed)), out, out, inTerminal);
        var backend = new ApplicationBackend() {
            @Override
            public Optional<LoopService> serve(List<String> arguments, OperatorPrompt prompt) {
                var environment = SettingSources.loadEnvironment(arguments);
                var operator = new StaticListableBeanFactory(Map.of("operator", prompt));
                try (DataFolder folder = DataFolder.open(data)) {
                    builds = new BuildConfiguration()
                            .builds(
                                    new HostMachine(Map.of(), data, data, List.of(), null),
                                    SettingsReader.read(environment).verify(),
                                    folder,
                                    environment,
                                    operator.getBeanProvider(OperatorPrompt.class));
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
                return Optional.empty();
            }
        };
        new ReviewLoopCommand(backend, processContext)
                .execute(Stream.concat(Stream.of("serve", "--reviewloop.data-dir=" + data), Stream.of(settings))
                        .toArray(String[]::new));
        return screen.toString();
    }

    private Confinement confinement(boolean fork) {
        return builds.placementOf(new BuildTarget("harbour/ferry", "main", 1, fork))
                .confinement();
    }

    @Test
    void consentIsSavedAndCoversOnlyOwnBranchesWhoseModeIsNotSet() {
        assertThat(serve(true, "y\n")).contains("bubblewrap is not installed", "[y/N]");
        assertThat(confinement(false)).isEqualTo(Confinement.NONE);

        assertThat(serve(true, "n\n")).isEmpty();
        assertThat(confinement(false)).isEqualTo(Confinement.NONE);
        assertThat(confinement(true)).isEqualTo(Confinement.UNAVAILABLE);
        assertThat(builds.warningFor("harbour/ferry").orElseThrow()).contains("run unconfined", "build-on-host");

        serve(true, "", "--reviewloop.verify.mode=confined");
        assertThat(confinement(false)).isEqualTo(Confinement.UNAVAILABLE);
        serve(
                true,
                "",
                "--reviewloop.verify.profiles.a.repositories=harbour/*",
                "--reviewloop.verify.profiles.a.mode=confined");
        assertThat(confinement(false)).isEqualTo(Confinement.UNAVAILABLE);
        serve(true, "", "--reviewloop.verify.network=false");
        assertThat(confinement(false)).isEqualTo(Confinement.UNAVAILABLE);
    }

    @Test
    void thePromptAppearsOnlyInATerminalAndANoIsSavedToo() {
        assertThat(serve(false, "y\n")).isEmpty();
        assertThat(serve(true, "y\n", "--reviewloop.verify.mode=confined")).isEmpty();
        assertThat(serve(true, "")).contains("[y/N]");
        assertThat(serve(true, "\n")).contains("[y/N]");
        assertThat(serve(true, "y\n")).isEmpty();
        assertThat(confinement(false)).isEqualTo(Confinement.UNAVAILABLE);
    }
}
