package io.reviewloop.workspace.confinement;

import static io.reviewloop.workspace.build.BuildFixture.CONFINED;
import static io.reviewloop.workspace.build.BuildFixture.ownBranch;
import static io.reviewloop.workspace.build.BuildFixture.policy;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.platform.process.ChildProcess;
import io.reviewloop.workspace.build.BuildResult;
import io.reviewloop.workspace.build.BuildTestBase;
import io.reviewloop.workspace.build.BuildVerifier;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BuildResourceLimitsTest extends BuildTestBase {
    /** The files are sparse, so they take no disk space. */
    @Test
    void withDefaultSettingsABuildHasLimits() {
        BuildResult result = fixture.run(
                fixture.bubblewrapVerifier(CONFINED),
                ownBranch(),
                "grep 'Max processes' /proc/self/limits",
                "truncate -s 20G a; truncate -s 20G b");

        assertThat(CONFINED.limits()).isEqualTo(new ResourceLimits(16L << 30, 8192, 30L << 30));
        assertThat(result.commands().get(0).output()).doesNotContain("unlimited");
        assertThat(result.passed()).isFalse();
        assertThat(result.log()).contains("the limit of 30GB of disk (reviewloop.verify.limits.disk).");
    }

    @Test
    void theMemoryLimitFitsTheMachine() {
        assertThat(CONFINED.limits().cappedByMachineMemory(8L << 30).memory()).isEqualTo(6L << 30);
        assertThat(CONFINED.limits().cappedByMachineMemory(64L << 30)).isEqualTo(CONFINED.limits());
    }

    @ParameterizedTest
    @CsvSource(delimiter = ':', quoteCharacter = '§', textBlock = """
            confined : memory=64MB  : { head -c 100000000 /dev/zero && sleep 60; } | tail -c 90000000
            confined : memory=64MB  : head -c 40000000 /dev/zero | tee /tmp/a > /dev/shm/a && sleep 60
            confined : processes=60 : for i in $(seq 80); do (sleep 60 &); done && sleep 60
            confined : disk=8MB     : head -c 20000000 /dev/zero > /tmp/a
            confined : disk=8MB     : head -c 3000000 /dev/zero | tee a ~/.cache/a > ~/a && sleep 60
            confined : disk=8MB     : exec 3>a 4>b; rm a b; head -c 5000000 /dev/zero >&3; head -c 5000000 /dev/zero >&4; sleep 60
            confined : disk=8MB     : mkdir -m 300 d; for i in $(seq 100); do head -c 4000000 /dev/zero > d/$i; sleep 0.1; done
            host     : processes=20 : for i in $(seq 30); do sleep 60 & done && wait
            host     : disk=8MB     : head -c 20000000 /dev/zero > a
            """)
    void pastALimitTheCommandIsEndedAndTheLimitNamed(String mode, String limit, String command) {
        BuildVerifier verifier = fixture.bubblewrapVerifier(policy("mode=" + mode, "limits." + limit, "timeout=30s"));

        BuildResult result = fixture.run(verifier, ownBranch(), command);

        assertThat(result.passed()).isFalse();
        assertThat(result.log())
                .containsPattern("limit of %s .*\\(reviewloop.verify.limits.%s\\)\\.\nExit code"
                        .formatted(limit.split("=", 2)[1], limit.split("=", 2)[0]));
    }

    /** Root can read every folder, so the row above with an unreadable one proves this only for other users. */
    @ParameterizedTest
    @CsvSource({"true, 100, 5", "false, 100, 900", "false, 2000, 5"})
    void theSpaceThatTheDiskLostCountsOnlyIfAFolderIsUnreadable(boolean complete, long free, long added) {
        var start = new ResourceUsage.DiskUsage(10, true, 1000);

        assertThat(new ResourceUsage.DiskUsage(15, complete, free).addedSince(start))
                .isEqualTo(added);
    }

    private static Path cgroup(Path folder, String controllers, String processes) throws IOException {
        Files.writeString(folder.resolve("cgroup.controllers"), controllers + "\n");
        Files.writeString(folder.resolve("cgroup.procs"), processes);
        Files.writeString(folder.resolve("cgroup.subtree_control"), "");
        return folder;
    }

    /**
     * Plain folders replace the kernel's cgroup folders, so this checks only what the service writes and reads there.
     */
    @Test
    void aCgroupIsUsedOnlyIfTheServiceIsItsOnlyProcess(@TempDir Path group) throws IOException {
        assertThat(DelegatedCgroup.takeOver(cgroup(group, "cpu pids", "7\n"), Set.of("7")))
                .isEmpty();
        assertThat(DelegatedCgroup.takeOver(cgroup(group, "memory pids", "7\n8\n"), Set.of("7")))
                .isEmpty();
        DelegatedCgroup cgroups = DelegatedCgroup.takeOver(cgroup(group, "memory pids", "7\n"), Set.of("7"))
                .orElseThrow();
        String script = """
                cd reviewloop-command-*; cat memory.max; echo; cat pids.max; echo; test "$(cat cgroup.procs)" = $$ && echo joined
                echo 'oom_kill 1' > memory.events""";

        ProcessReport report = new ResourceWatchdog(new ResourceLimits(1L << 30, 50, 1L << 30), cgroups, List.of())
                .run(
                        new ChildProcess(
                                BuildShell.invocation(script), group, fixture.environment, Duration.ofMinutes(1), 1000),
                        List.of(),
                        ChildProcess::runWithMergedOutput);

        assertThat(group.resolve("reviewloop-service/cgroup.procs")).hasContent("7");
        assertThat(group.resolve("cgroup.subtree_control")).hasContent("+memory +pids");
        assertThat(report.result().out().text().lines()).containsExactly("1073741824", "50", "joined");
        assertThat(report.result().succeeded()).isFalse();
        assertThat(report.exceededLimit()).contains("1GB of memory");
    }
}
