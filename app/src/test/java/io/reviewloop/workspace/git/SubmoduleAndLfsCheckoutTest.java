package io.reviewloop.workspace.git;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.reviewloop.github.PullRequestRef;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.sandbox.FakeRepository;
import io.reviewloop.sandbox.FaultInjector;
import io.reviewloop.sandbox.Sandbox;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SubmoduleAndLfsCheckoutTest {
    private static final String ATTRIBUTES = "*.bin filter=lfs diff=lfs merge=lfs -text\n";

    @TempDir
    Path folder;

    private final List<String> ownersAskedFor = new ArrayList<>();
    private Sandbox github;
    private FakeRepository ferry;
    private GitMirror mirror;

    private record Checkout(Path folder, List<String> missing) {
        Path file(String path) {
            return folder.resolve(path);
        }
    }

    @BeforeEach
    void start() throws IOException {
        github = Sandbox.start(folder.resolve("github"), Clock.systemUTC(), Sandbox.Schema.CURRENT);
        ferry = github.createRepository("harbour/ferry", Map.of("a.txt", "a\n"));
        mirror = new GitMirrorManager(folder, URI.create(github.url()), (upstream, owner) -> {
                    ownersAskedFor.add(owner);
                    return Sandbox.TOKEN;
                })
                .of(new PullRequestRef("harbour", "ferry", 1));
    }

    @AfterEach
    void stop() {
        github.close();
    }

    private static String module(String path, String address) {
        return "[submodule \"%s\"]\n\tpath = %1$s\n\turl = %s\n".formatted(path, address);
    }

    private static void link(FakeRepository parent, String path, String address, FakeRepository child) {
        parent.pushToMain(Map.of(".gitmodules", module(path, address)));
        parent.pushSubmoduleToMain(path, child.tip());
    }

    private CommitId fetch() {
        return mirror.remote().fetch("main");
    }

    private Checkout checkOut(CommitId head, CommitId base, boolean fork) {
        Worktree worktree = mirror.checkOut(head);
        return new Checkout(worktree.folder(), SubmoduleAndLfsCheckout.checkOut(worktree, head, base, fork));
    }

    @Test
    void nestedSubmodulesAndTheirLfsFilesAreFetchedOnceAndNeverGivenToAFork() {
        FakeRepository inner = github.createRepository("port/inner", Map.of(".gitattributes", ATTRIBUTES));
        inner.pushToMain(Map.of("map.bin", inner.storeInLfs("the map")));
        inner.makePrivate();
        FakeRepository lib = github.createRepository("harbour/lib", Map.of("lib.txt", "recorded"));
        link(lib, "deep/inner", "git@127.0.0.1:port/inner.git", inner);
        link(ferry, "lib", "../lib.git", lib);
        lib.pushToMain(Map.of("lib.txt", "later"));
        CommitId head = fetch();

        Checkout first = checkOut(head, head, false);
        int requests = lib.gitRequests() + inner.gitRequests();
        Checkout second = checkOut(head, head, false);

        assertThat(List.of(first, second)).allSatisfy(checkout -> {
            assertThat(checkout.missing()).isEmpty();
            assertThat(checkout.file("lib/lib.txt")).hasContent("recorded");
            assertThat(checkout.file("lib/deep/inner/map.bin")).hasContent("the map");
        });
        assertThat(lib.gitRequests() + inner.gitRequests()).isEqualTo(requests);
        assertThat(ownersAskedFor).contains("port");

        int withCredentials = lib.gitRequestsWithCredentials() + inner.gitRequestsWithCredentials();
        Checkout fork = checkOut(head, head, true);

        assertThat(fork.file("lib/lib.txt")).hasContent("recorded");
        assertThat(fork.file("lib/deep/inner")).isEmptyDirectory();
        assertThat(fork.missing()).singleElement().asString().contains("lib/deep/inner", "without credentials");
        assertThat(lib.gitRequestsWithCredentials() + inner.gitRequestsWithCredentials())
                .isEqualTo(withCredentials);
    }

    @Test
    void addressesComeFromTheBaseBranchAtEveryDepth() {
        FakeRepository secret = github.createRepository("harbour/secret", Map.of("key.txt", "key"));
        FakeRepository lib = github.createRepository("harbour/lib", Map.of("lib.txt", "lib"));
        link(ferry, "lib", github.url() + "/harbour/lib", lib);
        CommitId base = fetch();
        link(lib, "nested", "../secret.git", secret);
        ferry.pushSubmoduleToMain("lib", lib.tip());
        link(ferry, "added", "../secret.git", secret);
        ferry.pushToMain(Map.of(
                ".lfsconfig",
                "[lfs]\nurl = %s/harbour/secret.git/info/lfs\n".formatted(github.url()),
                ".gitattributes",
                ATTRIBUTES,
                "key.bin",
                secret.storeInLfs("key")));

        Checkout checkout = checkOut(fetch(), base, false);

        assertThat(checkout.file("lib/lib.txt")).hasContent("lib");
        assertThat(checkout.missing())
                .satisfiesExactly(
                        added -> assertThat(added).contains("submodule added", "base branch"),
                        nested -> assertThat(nested).contains("submodule lib/nested", "base branch"),
                        key -> assertThat(key).contains("LFS file key.bin"));
        assertThat(secret.gitRequests()).isZero();
    }

    @Test
    void eachSubmoduleThatCannotBeFetchedIsNamedWithItsReason() {
        FakeRepository lib = github.createRepository("harbour/lib", Map.of("lib.txt", "lib"));
        ferry.pushToMain(Map.of(
                ".gitmodules",
                module("a", github.url().replace("127.0.0.1", "localhost") + "/harbour/lib.git")
                        + module("b", "../gone.git")
                        + module("c", "../lib.git")
                        + module("d", "../lib.git")
                        + "\tupdate = none\n"));
        List.of("a", "b", "c", "d").forEach(path -> ferry.pushSubmoduleToMain(path, "1".repeat(40)));
        CommitId head = fetch();

        assertThat(checkOut(head, head, false).missing())
                .containsExactly(
                        "The submodule a could not be fetched: its address is not a repository on this repository's host.",
                        "The submodule b could not be fetched: its repository does not exist or cannot be read with ReviewLoop's access.",
                        "The submodule c could not be fetched: its repository does not have the commit 1111111.");
        assertThat(lib.gitRequests()).isPositive();
    }

    @Test
    void lfsContentIsCheckedAndOnlyReplacesRealPointers() {
        String pointer = ferry.storeInLfs("the map");
        ferry.pushToMain(Map.of(
                ".gitattributes",
                ATTRIBUTES,
                ".lfsconfig",
                "[lfs]\nfetchexclude = videos\n",
                "data/map.bin",
                pointer,
                "sample.txt",
                pointer,
                "videos/a.bin",
                pointer,
                "bad.bin",
                ferry.storeInLfs("right", "wrong"),
                "huge.bin",
                pointer.replace("size 7", "size 9000000000")));
        CommitId head = fetch();
        int withCredentials = ferry.gitRequestsWithCredentials();

        Checkout checkout = checkOut(head, head, true);

        assertThat(checkout.file("data/map.bin")).hasContent("the map");
        assertThat(checkout.file("sample.txt")).hasContent(pointer);
        assertThat(checkout.file("videos/a.bin")).hasContent(pointer);
        assertThat(checkout.missing())
                .satisfiesExactly(
                        huge -> assertThat(huge).contains("huge.bin", "2 GiB"),
                        bad -> assertThat(bad).contains("bad.bin", "checksum"));
        assertThat(ferry.gitRequestsWithCredentials()).isEqualTo(withCredentials);

        mirror.cache().trimTo(0);
        ferry.makePrivate();
        assertThat(checkOut(head, head, false).file("data/map.bin")).hasContent("the map");
        assertThat(checkOut(head, head, true).file("data/map.bin")).hasContent(pointer);
    }

    @Test
    void aTransientFailureIsThrownAndTheNextAttemptWorks() {
        link(ferry, "lib", "../lib.git", github.createRepository("harbour/lib", Map.of("lib.txt", "lib")));
        CommitId withSubmodule = fetch();
        ferry.pushToMain(Map.of(".gitattributes", ATTRIBUTES, "map.bin", ferry.storeInLfs("the map")));

        for (CommitId head : List.of(withSubmodule, fetch())) {
            github.faults().once(FaultInjector.FETCH, FaultInjector.Fault.BAD_GATEWAY);
            assertThatExceptionOfType(GitException.class)
                    .isThrownBy(() -> checkOut(head, head, false))
                    .extracting(GitException::kind)
                    .isEqualTo(GitException.Kind.UNREACHABLE);
            assertThat(checkOut(head, head, false).missing()).isEmpty();
        }
    }

    @Test
    void nothingIsWrittenThroughASymbolicLink() throws IOException {
        link(ferry, "data/lib", "../lib.git", github.createRepository("harbour/lib", Map.of("lib.txt", "lib")));
        String pointer = ferry.storeInLfs("the map");
        ferry.pushToMain(Map.of(".gitattributes", ATTRIBUTES, "data/map.bin", pointer));
        CommitId head = fetch();
        Worktree worktree = mirror.checkOut(head);
        Path outside = Files.move(worktree.folder().resolve("data"), folder.resolve("outside"));
        Files.createSymbolicLink(worktree.folder().resolve("data"), outside);

        assertThat(SubmoduleAndLfsCheckout.checkOut(worktree, head, head, false))
                .hasSize(1);
        assertThat(outside.resolve("lib")).isEmptyDirectory();
        assertThat(outside.resolve("map.bin")).hasContent(pointer);
    }
}
