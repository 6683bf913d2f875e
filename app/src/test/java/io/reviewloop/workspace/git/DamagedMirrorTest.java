package io.reviewloop.workspace.git;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reviewloop.github.PullRequestRef;
import io.reviewloop.sandbox.Sandbox;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.util.FileSystemUtils;

class DamagedMirrorTest {
    private static final PullRequestRef REF = new PullRequestRef("harbour", "ferry", 1);

    private static Sandbox github;

    enum Damage {
        OBJECTS_GARBLED,
        OBJECTS_LOST,
        CONFIG_GARBLED,
        FOLDER_GONE
    }

    @BeforeAll
    static void createARepository(@TempDir Path folder) throws IOException {
        github = Sandbox.start(folder, Clock.systemUTC(), Sandbox.Schema.CURRENT);
        github.createRepository(REF.repository(), Map.of("a.txt", "a\n"));
    }

    @AfterAll
    static void stop() {
        github.close();
    }

    /** A loop waits out or hands off every other kind of failure, and would never check the mirror. */
    @ParameterizedTest
    @EnumSource
    void damageIsAFaultAndTheMirrorIsReplaced(Damage damage, @TempDir Path data) throws IOException {
        var mirrors = new GitMirrorManager(data, URI.create(github.url()), (upstream, owner) -> Sandbox.TOKEN);
        mirrors.of(REF).remote().fetch("main");
        assertThat(mirrors.discardIfDamaged(REF)).isFalse();

        inflict(damage, data.resolve("mirrors/harbour/ferry.git"));

        assertThatThrownBy(() -> checkOutAndRead(mirrors.of(REF)))
                .isInstanceOfSatisfying(
                        GitException.class,
                        failure -> assertThat(failure.kind()).isEqualTo(GitException.Kind.OTHER));
        assertThat(mirrors.discardIfDamaged(REF)).isTrue();
        assertThat(checkOutAndRead(mirrors.of(REF))).isEqualTo("a\n");
    }

    private static String checkOutAndRead(GitMirror mirror) throws IOException {
        try (Worktree worktree = mirror.checkOut(mirror.remote().fetch("main"))) {
            return Files.readString(worktree.folder().resolve("a.txt"));
        }
    }

    private static void inflict(Damage damage, Path mirror) throws IOException {
        switch (damage) {
            case FOLDER_GONE -> FileSystemUtils.deleteRecursively(mirror);
            case CONFIG_GARBLED -> Files.writeString(mirror.resolve("config"), "[[[");
            case OBJECTS_LOST -> {
                FileSystemUtils.deleteRecursively(mirror.resolve("objects"));
                Files.createDirectory(mirror.resolve("objects"));
            }
            case OBJECTS_GARBLED -> {
                try (Stream<Path> files = Files.walk(mirror.resolve("objects"))) {
                    for (Path file : files.filter(Files::isRegularFile).toList()) {
                        Files.delete(file);
                        Files.writeString(file, "garbage");
                    }
                }
            }
        }
    }
}
