package io.reviewloop.loop;

import io.reviewloop.config.RepositoryFile;
import io.reviewloop.model.Problem;
import io.reviewloop.model.PullRequest;
import io.reviewloop.model.RepositoryRules;
import io.reviewloop.workspace.Mirror;
import io.reviewloop.workspace.Mirrors;
import java.util.ArrayList;
import java.util.List;
import org.springframework.stereotype.Component;

/** Reads what a repository says about itself. All of it comes from the base branch, which the pull request cannot change. */
@Component
class Repositories {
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
}
