package io.reviewloop.loop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.reviewloop.config.Rubric;
import io.reviewloop.model.Prose;
import io.reviewloop.worker.Worker;
import java.util.List;
import org.springframework.stereotype.Component;

/** Gathers what a worker is told. */
@Component
class Briefs {
    private static final List<String> INSTRUCTIONS =
            List.of("AGENTS.md", "CONTRIBUTING.md", ".github/copilot-instructions.md");
    private static final int INSTRUCTION_LENGTH = 16_000;
    private static final long LARGEST_INSTRUCTIONS = 1024 * 1024;

    /** Also fetches the head that the snapshot shows, which every task checks out. */
    Worker.Brief of(Context context) {
        Repositories.Base base = context.base();
        context.branch().require(context.snapshot().head());
        String instructions = INSTRUCTIONS.stream()
                .flatMap(path -> base
                        .mirror()
                        .sizeOf(base.commit(), path)
                        .filter(size -> size <= LARGEST_INSTRUCTIONS)
                        .flatMap(size -> base.mirror().read(base.commit(), path))
                        .map(content -> "### %s\n\n%s"
                                .formatted(path, Prose.clip(new String(content, UTF_8).strip(), INSTRUCTION_LENGTH)))
                        .stream())
                .collect(joining("\n\n"));
        return new Worker.Brief(context.pullRequest(), base.rules(), Rubric.of(base.rules()), instructions);
    }
}
