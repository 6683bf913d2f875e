package io.reviewloop.workspace.build;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/**
 * The base of build tests. The tests of a class share one {@link BuildFixture}, whose environment is reset before each
 * test.
 */
public abstract class BuildTestBase {
    @TempDir
    static Path folder;

    public static BuildFixture fixture;

    @BeforeAll
    static void createFixture() throws IOException {
        fixture = new BuildFixture(folder);
    }

    @BeforeEach
    void resetFixture() {
        fixture.reset();
    }
}
