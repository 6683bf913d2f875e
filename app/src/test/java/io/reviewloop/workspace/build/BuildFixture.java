package io.reviewloop.workspace.build;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.github.PullRequestRef;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.TreeId;
import io.reviewloop.platform.process.ChildProcess;
import io.reviewloop.sandbox.Sandbox;
import io.reviewloop.startup.SettingsTest;
import io.reviewloop.testing.TestMachine;
import io.reviewloop.workspace.confinement.BuildLauncher;
import io.reviewloop.workspace.confinement.BuildPolicy;
import io.reviewloop.workspace.confinement.BuildTarget;
import io.reviewloop.workspace.confinement.HostMachine;
import io.reviewloop.workspace.git.Committer;
import io.reviewloop.workspace.git.GitMirror;
import io.reviewloop.workspace.git.GitMirrorManager;
import io.reviewloop.workspace.git.Worktree;
import io.reviewloop.workspace.repository.RepositoryFileParser;
import io.reviewloop.workspace.repository.RepositorySettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A simulated machine for build tests: a home folder, an environment with the service's secrets, and a worktree to
 * build.
 */
public final class BuildFixture implements AutoCloseable {
    static final String TOKEN = "the-services-own-token";
    public static final BuildPolicy CONFINED = policy();

    final Path folder;
    final Path home;
    final Path data;
    public final Map<String, String> environment = new HashMap<>();
    final List<Path> settingsFiles = new ArrayList<>();
    final GitMirror mirror;
    public final CommitId head;
    final Worktree worktree;

    BuildFixture(Path folder) throws IOException {
        this.folder = folder.toRealPath();
        this.home = Files.createDirectories(this.folder.resolve("home"));
        this.data = home.resolve(".reviewloop");
        try (var github = Sandbox.start(folder.resolve("github"), Clock.systemUTC(), Sandbox.Schema.CURRENT)) {
            github.createRepository("harbour/ferry", Map.of("a.txt", "a\n"));
            mirror = new GitMirrorManager(data, URI.create(github.url()), (upstream, owner) -> Sandbox.TOKEN)
                    .of(new PullRequestRef("harbour", "ferry", 1));
            head = mirror.remote().fetch("main");
        }
        worktree = mirror.checkOut(head);
        reset();
    }

    void reset() {
        settingsFiles.clear();
        environment.clear();
        environment.putAll(Map.of("PATH", System.getenv("PATH"), "HOME", home.toString(), "GITHUB_TOKEN", TOKEN));
    }

    static BuildPolicy policy(BuildPolicy.Mode mode) {
        return policy("mode=" + mode);
    }

    /** Returns the default policy with these {@code reviewloop.verify} settings applied. */
    public static BuildPolicy policy(String... settings) {
        try {
            return SettingsTest.read(Stream.of(settings)
                            .map("reviewloop.verify."::concat)
                            .toArray(String[]::new))
                    .verify()
                    .defaultPolicy();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static BuildTarget ownBranch() {
        return pullRequest("ferry", 1, false);
    }

    public static BuildTarget fork(int number) {
        return pullRequest("ferry", number, true);
    }

    public static BuildTarget pullRequest(String repository, int number, boolean fork) {
        return new BuildTarget("harbour/" + repository, "main", number, fork);
    }

    /** Runs the script on a checkout of the commit, and returns the resulting tree. */
    public TreeId treeAfter(CommitId commit, String script) throws IOException {
        try (Worktree scratch = mirror.checkOut(commit)) {
            ChildProcess.Result result = new ChildProcess(
                            List.of("sh", "-ec", script), scratch.folder(), environment, Duration.ofMinutes(1), 1000)
                    .runWithMergedOutput();
            assertThat(result.succeeded()).as(result.out().text()).isTrue();
            return scratch.captureTree();
        }
    }

    CommitId commit(CommitId parent, String script) throws IOException {
        return new Committer(owner -> new Committer.Author("a", "a@example.invalid"), false, null)
                .commit(mirror, parent, treeAfter(parent, script), "Second");
    }

    Path write(Path file, String content) throws IOException {
        Files.createDirectories(file.getParent());
        return Files.writeString(file, content);
    }

    Path writeScript(Path file, String body) throws IOException {
        return Files.setPosixFilePermissions(
                write(file, "#!/bin/sh\n" + body + "\n"), PosixFilePermissions.fromString("rwxr-xr-x"));
    }

    void putOnPath(Path programs) {
        environment.put("PATH", programs + ":" + environment.get("PATH"));
    }

    /**
     * Puts failing bwrap, docker and podman programs on the PATH, so that confinement is unavailable whatever the real
     * machine has.
     */
    Path withoutConfinement() throws IOException {
        Path programs = Files.createTempDirectory(folder, "programs");
        writeScript(programs.resolve("bwrap"), "echo 'No permissions to create a new namespace' >&2; exit 1");
        writeScript(programs.resolve("docker"), "echo 'Cannot connect to the daemon' >&2; exit 1");
        writeScript(programs.resolve("podman"), "echo 'Cannot connect to the daemon' >&2; exit 1");
        putOnPath(programs);
        return programs;
    }

    BuildLauncher builds(BuildPolicy policy) {
        return new BuildLauncher(
                new HostMachine(Map.copyOf(environment), home, data, List.copyOf(settingsFiles), null),
                repository -> policy,
                List.of(policy),
                repository -> false,
                1L << 40);
    }

    BuildVerifier verifier(BuildPolicy policy) {
        return verifier(builds(policy));
    }

    BuildVerifier verifier(BuildLauncher builds) {
        return new BuildVerifier(builds, () -> List.of(TOKEN));
    }

    /** Returns a verifier that uses bubblewrap. Skips the test if bubblewrap is missing, except in CI. */
    public BuildVerifier bubblewrapVerifier(BuildPolicy policy) {
        TestMachine.assumeBubblewrap();
        BuildLauncher builds = builds(policy);
        assertThat(builds.confinementProblems()).isEmpty();
        return verifier(builds);
    }

    public static ShellCommand command(String text) {
        return new ShellCommand(text, RepositoryFileParser.PATHS.get(0));
    }

    public BuildVerifier.Source source(BuildTarget target, RepositorySettings rules) {
        return new BuildVerifier.Source(mirror, target, head, head, rules);
    }

    /** Builds the head with these commands. */
    public BuildResult run(BuildVerifier verifier, BuildTarget target, String... commands) {
        return verifier.build(
                source(target, RepositorySettings.DEFAULTS),
                head,
                head,
                Stream.of(commands).map(BuildFixture::command).toList());
    }

    /** Asserts that the command passes, and returns its output. */
    public String output(BuildVerifier verifier, BuildTarget target, String command) {
        BuildResult result = run(verifier, target, command);
        assertThat(result.passed()).as(result.log()).isTrue();
        return result.commands().get(0).output().strip();
    }

    @Override
    public void close() {
        worktree.close();
    }
}
