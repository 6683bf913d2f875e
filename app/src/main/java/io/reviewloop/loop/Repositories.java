package io.reviewloop.loop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.reviewloop.config.RepositoryFile;
import io.reviewloop.config.Rubric;
import io.reviewloop.model.Problem;
import io.reviewloop.model.Prose;
import io.reviewloop.model.PullRequest;
import io.reviewloop.model.RepositoryRules;
import io.reviewloop.worker.Worker;
import io.reviewloop.workspace.GitException;
import io.reviewloop.workspace.Mirror;
import io.reviewloop.workspace.Mirrors;
import java.util.ArrayList;
import java.util.List;
import org.springframework.stereotype.Component;

/** Reads what a repository says about itself. All of it comes from the base branch, which the pull request cannot change. */
@Component
class Repositories {
    private static final List<String> INSTRUCTIONS =
            List.of("AGENTS.md", "CONTRIBUTING.md", ".github/copilot-instructions.md");
    private static final int INSTRUCTION_LENGTH = 16_000;
    private static final long LARGEST_INSTRUCTIONS = 1024 * 1024;

    /** The base branch's tip, and its {@code .github/reviewloop.yml}. */
    record Base(Mirror mirror, String commit, RepositoryRules rules) {}

    private final Mirrors mirrors;

    Repositories(Mirrors mirrors) {
        this.mirrors = mirrors;
    }

    Base baseOf(PullRequest pullRequest) {
        Mirror mirror = mirrors.of(pullRequest.ref());
        String tip = mirror.remote().fetch(pullRequest.baseBranch());
        try {
            return new Base(mirror, tip, rules(mirror, tip));
        } catch (Problem broken) {
            throw Problem.invalid(
                    "%s Mend the file on %s, then resume.".formatted(broken.getMessage(), pullRequest.baseBranch()));
        }
    }

    private static RepositoryRules rules(Mirror mirror, String commit) {
        List<String> present = new ArrayList<>();
        for (String path : RepositoryFile.PATHS) {
            mirror.sizeOf(commit, path).ifPresent(size -> {
                RepositoryFile.checkSize(path, size);
                present.add(path);
            });
        }
        if (present.size() > 1) {
            throw Problem.invalid("Both %s exist. Keep one.".formatted(String.join(" and ", present)));
        }
        return present.isEmpty()
                ? RepositoryRules.DEFAULTS
                : RepositoryFile.parse(
                        present.get(0), mirror.read(commit, present.get(0)).orElseThrow());
    }

    /** The API can lag behind git. A proof for the head that it still shows would be false, and a request wasted. */
    void confirmHead(PullRequest pullRequest) {
        String tip = mirrors.of(pullRequest.ref()).remote().fetch(pullRequest.headBranch());
        if (!tip.equals(pullRequest.headOid())) {
            throw new GitException(
                    GitException.Kind.UNREACHABLE,
                    "The branch is at %s, and GitHub still shows the pull request at %s."
                            .formatted(Prose.shortOid(tip), Prose.shortOid(pullRequest.headOid())));
        }
    }

    /** Fetches the head that the snapshot shows, and gathers what a worker is told. */
    Worker.Brief brief(Context context) {
        Base base = context.base();
        base.mirror().require(context.snapshot().head(), context.pullRequest().headBranch());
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
