package io.reviewloop.workspace.build;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/**
 * The base of build tests. The tests of a class share one {@link BuildFixture}, whose environment is reset before each
 * test.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class BuildTestBase {
    protected BuildFixture fixture;

    @BeforeAll
    void createFixture(@TempDir Path folder) throws IOException {
        fixture = new BuildFixture(folder);
    }

    @BeforeEach
    void resetFixture() {
        fixture.reset();
    }
}
