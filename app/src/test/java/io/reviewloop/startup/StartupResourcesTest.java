package io.reviewloop.startup;

import static io.reviewloop.testing.LoopHandle.awaitWithTimeout;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.platform.DataFolder;
import io.reviewloop.platform.settings.SettingSources;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.context.support.GenericApplicationContext;

class StartupResourcesTest {
    @Test
    void closingWaitsForWhatIsStillStartingEvenIfItIsInterrupted(@TempDir Path folder) throws IOException {
        var mayOpen = new CompletableFuture<Void>();
        var opened = new CompletableFuture<DataFolder>();
        StartupResources.FolderOpener slowOpener = settings -> {
            opened.complete(DataFolder.open(folder));
            mayOpen.join();
            return opened.join();
        };
        var context = new GenericApplicationContext();
        context.setEnvironment(SettingSources.loadEnvironment(
                // The invalid address ends the start after the folder, so that no database is needed.
                List.of("--reviewloop.data-dir=" + folder, "--spring.datasource.url=none")));
        context.getBeanFactory().registerSingleton("opener", slowOpener);
        StartupResources.prepareEarly(context);
        context.refresh();
        awaitWithTimeout().until(opened::isDone);
        var closing = new Thread(context::close);

        closing.start();
        // Spring's shutdown hook would give up on a thread in the state WAITING.
        awaitWithTimeout().until(() -> closing.getState() == Thread.State.TIMED_WAITING);
        closing.interrupt();
        awaitWithTimeout().until(() -> !closing.isInterrupted());
        assertThat(DataFolder.isLocked(folder)).isTrue();
        mayOpen.complete(null);

        awaitWithTimeout().until(() -> !closing.isAlive());
        assertThat(DataFolder.isLocked(folder)).isFalse();
    }
}
