package io.reviewloop;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.sandbox.ServiceProcess;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("packaged-jar")
class DemoIT {
    @Test
    void theDemoConvergesEscalatesAndHandsOffAtARecap() throws Exception {
        try (var demo = new ServiceProcess(
                Path.of("../sandbox/target/sandbox-demo.jar"),
                List.of(Path.of("target/reviewloop.jar").toAbsolutePath().toString()),
                Map.of(),
                line -> {})) {
            assertThat(demo.awaitExit()).as(demo::output).isZero();
            assertThat(demo.output())
                    .contains(
                            "GitHub, Copilot, CodeRabbit and the worker are simulated",
                            "that converges: CONVERGED at round 3",
                            "that escalates: CONVERGED at round 2\n1 needs you",
                            "that hits the recap gate: HANDED_OFF at round 3",
                            "that awaits approval: AWAITING_APPROVAL",
                            "that is a dry run: STOPPED",
                            "that has two reviewers: CONVERGED at round 2",
                            "/sign-in?code=");
        }
    }
}
