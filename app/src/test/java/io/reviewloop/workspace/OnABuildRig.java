package io.reviewloop.workspace;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** The tests of a class share one {@link BuildRig}, and each finds its environment as new. */
abstract class OnABuildRig {
    @TempDir
    static Path folder;

    static BuildRig rig;

    @BeforeAll
    static void buildTheRig() throws IOException {
        rig = new BuildRig(folder);
    }

    @BeforeEach
    void resetTheRig() {
        rig.reset();
    }
}
