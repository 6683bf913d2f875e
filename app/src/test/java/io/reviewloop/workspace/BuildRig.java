package io.reviewloop.workspace;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.config.RepositoryFile;
import io.reviewloop.config.SettingsTest;
import io.reviewloop.diffcheck.DiffCheck;
import io.reviewloop.model.BuildPolicy;
import io.reviewloop.model.CommitId;
import io.reviewloop.model.PullRequestRef;
import io.reviewloop.model.RepositoryRules;
import io.reviewloop.model.ShellCommand;
import io.reviewloop.model.TreeId;
import io.reviewloop.sandbox.Sandbox;
import io.reviewloop.testing.Machines;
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

/** A machine made of files that a test sets up, with a service's secrets on it, and a worktree to build. */
final class BuildRig implements AutoCloseable {
    static final String TOKEN = "the-services-own-token";
    static final BuildPolicy CONFINED = policy();

    final Path folder;
    final Path home;
    final Path data;
    final Map<String, String> environment = new HashMap<>();
    final List<Path> settingsFiles = new ArrayList<>();
    final Mirror mirror;
    final CommitId head;
    final Worktree worktree;

    BuildRig(Path folder) throws IOException {
        this.folder = folder.toRealPath();
        this.home = Files.createDirectories(this.folder.resolve("home"));
        this.data = home.resolve(".reviewloop");
        try (var github = Sandbox.start(folder.resolve("github"), Clock.systemUTC(), Sandbox.Schema.CURRENT)) {
            github.createRepository("harbour/ferry", Map.of("a.txt", "a\n"));
            mirror = new Mirrors(data, URI.create(github.url()), (upstream, owner) -> Sandbox.TOKEN)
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

    /** The defaults, but for these {@code reviewloop.verify} settings. */
    static BuildPolicy policy(String... settings) {
        try {
            return SettingsTest.read(Stream.of(settings)
                            .map("reviewloop.verify."::concat)
                            .toArray(String[]::new))
                    .verify()
                    .general();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static BuildTarget ownBranch() {
        return pullRequest("ferry", 1, false);
    }

    static BuildTarget fork(int number) {
        return pullRequest("ferry", number, true);
    }

    static BuildTarget pullRequest(String repository, int number, boolean fork) {
        return new BuildTarget("harbour/" + repository, "main", number, fork);
    }

    /** The tree that a script makes of a commit. */
    TreeId treeAfter(CommitId commit, String script) throws IOException {
        try (Worktree scratch = mirror.checkOut(commit)) {
            Program.Result result = new Program(
                            List.of("sh", "-ec", script), scratch.folder(), environment, Duration.ofMinutes(1), 1000)
                    .runLogged();
            assertThat(result.succeeded()).as(result.out().text()).isTrue();
            return scratch.capture();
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

    Path script(Path file, String body) throws IOException {
        return Files.setPosixFilePermissions(
                write(file, "#!/bin/sh\n" + body + "\n"), PosixFilePermissions.fromString("rwxr-xr-x"));
    }

    void putOnPath(Path programs) {
        environment.put("PATH", programs + ":" + environment.get("PATH"));
    }

    /** Whatever the real machine has, this one can then confine in no way. */
    Path withoutConfinement() throws IOException {
        Path programs = Files.createTempDirectory(folder, "programs");
        script(programs.resolve("bwrap"), "echo 'No permissions to create a new namespace' >&2; exit 1");
        script(programs.resolve("docker"), "echo 'Cannot connect to the daemon' >&2; exit 1");
        script(programs.resolve("podman"), "echo 'Cannot connect to the daemon' >&2; exit 1");
        putOnPath(programs);
        return programs;
    }

    Builds builds(BuildPolicy policy) {
        return new Builds(
                new Machine(Map.copyOf(environment), home, data, List.copyOf(settingsFiles), null),
                repository -> policy,
                List.of(policy),
                repository -> false,
                1L << 40);
    }

    Verifier verifier(BuildPolicy policy) {
        return verifier(builds(policy));
    }

    Verifier verifier(Builds builds) {
        return new Verifier(builds, new DiffCheck(() -> List.of(TOKEN))::objectionTo, () -> List.of(TOKEN));
    }

    /** Skips the test where there is no bubblewrap, except in CI. */
    Verifier bubblewrap(BuildPolicy policy) {
        Machines.needsBubblewrap();
        Builds builds = builds(policy);
        assertThat(builds.obstacles()).isEmpty();
        return verifier(builds);
    }

    static ShellCommand command(String text) {
        return new ShellCommand(text, RepositoryFile.PATHS.get(0));
    }

    Verifier.Source source(BuildTarget target, RepositoryRules rules) {
        return new Verifier.Source(mirror, target, head, head, rules);
    }

    /** Builds the head with these commands. */
    BuildResult run(Verifier verifier, BuildTarget target, String... commands) {
        return verifier.build(
                source(target, RepositoryRules.DEFAULTS),
                head,
                head,
                Stream.of(commands).map(BuildRig::command).toList());
    }

    /** What the command prints. It has to pass. */
    String output(Verifier verifier, BuildTarget target, String command) {
        BuildResult result = run(verifier, target, command);
        assertThat(result.passed()).as(result.log()).isTrue();
        return result.commands().get(0).output().strip();
    }

    @Override
    public void close() {
        worktree.close();
    }
}
