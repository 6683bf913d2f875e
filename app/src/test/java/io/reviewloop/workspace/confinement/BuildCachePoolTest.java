package io.reviewloop.workspace.confinement;

import static io.reviewloop.workspace.build.BuildFixture.CONFINED;
import static io.reviewloop.workspace.build.BuildFixture.pullRequest;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.workspace.build.BuildCommands;
import io.reviewloop.workspace.build.BuildFixture;
import io.reviewloop.workspace.build.BuildTestBase;
import io.reviewloop.workspace.build.BuildVerifier;
import io.reviewloop.workspace.repository.RepositorySettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BuildCachePoolTest extends BuildTestBase {
    /** Simulates a package manager: it downloads the dependencies that a.txt lists and the cache lacks. */
    private static final String INSTALL =
            "for name in $(cat a.txt); do [ -e ~/.m2/repository/$name ] || { echo get $name; touch ~/.m2/repository/$name; }; done";

    /** Runs a verification, and returns what each of its builds downloaded. */
    private List<String> downloads(BuildVerifier verifier, BuildTarget target, String dependency) throws IOException {
        List<String> builds = new ArrayList<>();
        var rules = RepositorySettings.DEFAULTS.with(new BuildCommands(List.of(BuildFixture.command(INSTALL)), null));
        verifier.forChangesTo(
                        fixture.source(target, rules),
                        (subject, commit, result) -> builds.add(subject + " "
                                + result.commands().get(0).output().lines().toList()))
                .verify(fixture.treeAfter(fixture.head, "echo %s >> a.txt".formatted(dependency)));
        return builds;
    }

    @Test
    void aPullRequestKeepsItsOwnCacheAndStartsOnlyFromItsBaseBranchsCache() throws IOException {
        BuildVerifier verifier = fixture.bubblewrapVerifier(CONFINED);

        assertThat(downloads(verifier, pullRequest("tug", 1, false), "b")).containsExactly("CHANGE [get a, get b]");
        assertThat(downloads(verifier, pullRequest("tug", 1, false), "b")).containsExactly("CHANGE []");
        assertThat(downloads(verifier, pullRequest("tug", 2, false), "b"))
                .containsExactly("BASE [get a]", "CHANGE [get b]");
        assertThat(downloads(verifier, pullRequest("tug", 3, false), "b")).containsExactly("CHANGE [get b]");
        assertThat(downloads(verifier, pullRequest("tug", 4, true), "b"))
                .containsExactly("BASE [get a]", "CHANGE [get b]");
        assertThat(downloads(verifier, new BuildTarget("harbour/tug", "release", 5, false), "b"))
                .containsExactly("BASE [get a]", "CHANGE [get b]");
    }

    @Test
    void onlyDownloadsCarryOver() {
        BuildVerifier verifier = fixture.bubblewrapVerifier(CONFINED);
        fixture.output(verifier, pullRequest("barge", 1, false), """
                touch ~/.mavenrc; cd ~/.m2/repository; mkdir -p ours/1 theirs/1 ~/.cache/pypoetry/virtualenvs/ours
                echo 'ours-1.jar>=' > ours/1/_remote.repositories; echo 'theirs-1.jar>central=' > theirs/1/_remote.repositories
                touch ours/1/ours-1.jar ours/maven-metadata-local.xml theirs/1/theirs-1.jar
                """);

        assertThat(fixture.output(verifier, pullRequest("barge", 1, false), "ls -a ~; find ~/.m2 ~/.cache"))
                .contains("theirs-1.jar")
                .doesNotContain(".mavenrc", "ours-1.jar", "maven-metadata-local.xml", "virtualenvs");
    }

    @Test
    void concurrentBuildsShareNoCacheAndAnUnusedCacheIsDeleted(@TempDir Path data) throws IOException {
        var caches = new BuildCachePool(data, Long.MAX_VALUE);
        Path first = caches.lease(BuildFixture.ownBranch());
        Path second = caches.lease(BuildFixture.ownBranch());
        caches.release(second);
        Files.setLastModifiedTime(second, FileTime.from(Instant.now().minus(Duration.ofDays(15))));
        caches.release(first);

        assertThat(caches.lease(BuildFixture.ownBranch())).isEqualTo(first).isNotEqualTo(second);
        assertThat(second).doesNotExist();
    }

    @Test
    void overTheSizeLimitTheLeastRecentlyUsedCacheIsDeleted(@TempDir Path data) throws IOException {
        var caches = new BuildCachePool(data, 2500);
        List<Path> used = new ArrayList<>();
        for (int number = 1; number <= 3; number++) {
            Path cache = caches.lease(pullRequest("ferry", number, false));
            Files.write(cache.resolve(".npm/package"), new byte[1000]);
            caches.release(cache);
            Files.setLastModifiedTime(cache, FileTime.from(Instant.now().minus(Duration.ofHours(4 - number))));
            used.add(cache);
        }

        assertThat(used).map(Files::exists).containsExactly(false, true, true);
    }

    @Test
    void aCacheThatCannotBeMeasuredIsDeleted(@TempDir Path data) throws IOException {
        var caches = new BuildCachePool(data, 1L << 30);
        Path cache = caches.lease(BuildFixture.ownBranch());
        Path hidden = Files.createDirectory(cache.resolve(".npm/hidden"));
        // Permissions do not stop root, but the limit on the length of a path does.
        if (!hidden.toFile().setReadable(false, false) || Files.isReadable(hidden)) {
            nestTooDeeply(hidden);
        }

        caches.release(cache);

        assertThat(cache).doesNotExist();
    }

    /** Wraps the folder in new ones, because no call accepts the full path of the innermost. */
    private static void nestTooDeeply(Path folder) throws IOException {
        for (int depth = 0; depth < 25; depth++) {
            Path outer = Files.createDirectory(folder.resolveSibling("outer"));
            Files.move(folder, outer.resolve("n".repeat(200)));
            Files.move(outer, folder);
        }
    }
}
