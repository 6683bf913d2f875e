package io.reviewloop.loop.steps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reviewloop.loop.steps.FixerRunner.Edit;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.review.Decision;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.workspace.git.GitException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class ParallelFixerRunnerTest {
    @Test
    void aGitErrorInOneFixerLetsTheRunningOnesFinish() {
        var first = new AtomicBoolean(true);
        var running = new CompletableFuture<Void>();
        var failed = new CompletableFuture<Thread>();
        var interrupted = new AtomicBoolean(true);
        var error = new GitException(GitException.Kind.UNREACHABLE, "git stalled.");

        assertThatThrownBy(() -> new ParallelFixerRunner(1, () -> finding -> true)
                        .run(List.of(List.of(), List.of()), group -> {
                            if (first.getAndSet(false)) {
                                running.join();
                                failed.complete(Thread.currentThread());
                                throw error;
                            }
                            running.complete(null);
                            // The other thread goes idle if the pool stays open, and ends if the pool is shut down.
                            Thread other = failed.join();
                            LoopHandle.eventually(
                                    () -> assertThat(other.getState()).isEqualTo(Thread.State.WAITING));
                            interrupted.set(Thread.currentThread().isInterrupted());
                            return Edit.stopped(new CommitId("tree"), group, Decision.unsure("Nothing to do."));
                        }))
                .isSameAs(error);

        assertThat(interrupted).isFalse();
    }
}
