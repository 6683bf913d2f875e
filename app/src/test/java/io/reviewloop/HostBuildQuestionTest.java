package io.reviewloop;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.cli.ReviewLoopCommand;
import io.reviewloop.cli.Shell;
import io.reviewloop.config.SettingSources;
import io.reviewloop.config.SettingsReader;
import io.reviewloop.model.VerificationPlan.Confinement;
import io.reviewloop.workspace.BuildTarget;
import io.reviewloop.workspace.Builds;
import io.reviewloop.workspace.Machine;
import java.io.BufferedReader;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.beans.factory.support.StaticListableBeanFactory;

/** {@code serve} on a machine that has no program to confine with. Of the service, only the builds are started. */
class HostBuildQuestionTest {
    @TempDir
    Path data;

    private Builds builds;

    /** Gives what it printed. */
    private String serve(boolean inTerminal, String typed, String... settings) {
        var screen = new StringWriter();
        var out = new PrintWriter(screen);
        var shell = new Shell(Map.of(), data, new BufferedReader(new StringReader(typed)), out, out, inTerminal);
        ReviewLoopCommand.Launcher launcher = (arguments, ask) -> {
            var environment = SettingSources.with(arguments);
            var operator = new StaticListableBeanFactory(Map.of("operator", (Operator) ask::apply));
            builds = new BuildWiring()
                    .builds(
                            new Machine(Map.of(), data, data, List.of(), null),
                            SettingsReader.read(environment),
                            environment,
                            operator.getBeanProvider(Operator.class));
            return Optional.empty();
        };
        ReviewLoopCommand.with(launcher, OfflineJudge::open, Doctor::examine, shell)
                .execute(Stream.concat(Stream.of("serve", "--reviewloop.data-dir=" + data), Stream.of(settings))
                        .toArray(String[]::new));
        return screen.toString();
    }

    private Confinement confinement(boolean fork) {
        return builds.placementOf(new BuildTarget("harbour/ferry", "main", 1, fork))
                .confinement();
    }

    @Test
    void aYesIsSavedAndCoversOnlyOwnBranchesWhoseModeIsNotSet() {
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
    void itIsAskedOnlyInATerminalAndANoIsSavedToo() {
        assertThat(serve(false, "y\n")).isEmpty();
        assertThat(serve(true, "y\n", "--reviewloop.verify.mode=confined")).isEmpty();
        assertThat(serve(true, "")).contains("[y/N]");
        assertThat(serve(true, "\n")).contains("[y/N]");
        assertThat(serve(true, "y\n")).isEmpty();
        assertThat(confinement(false)).isEqualTo(Confinement.UNAVAILABLE);
    }
}
