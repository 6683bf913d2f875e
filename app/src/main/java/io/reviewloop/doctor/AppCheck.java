package io.reviewloop.doctor;

import io.reviewloop.github.GitHubException;
import io.reviewloop.github.GitHubs;
import io.reviewloop.github.Installation;
import io.reviewloop.model.Diagnosis;
import java.util.List;
import java.util.function.Consumer;

/** Whether GitHub knows the App's key, and what each installation lets it do. */
public record AppCheck(GitHubs githubs) {
    private static final String NAME = "app";

    private record Need(String permission, String label, boolean toWrite, String otherwise) {
        boolean isMetBy(Installation installation) {
            String level = installation.permissions().getOrDefault(permission, "");
            return level.equals("write") || (!toWrite && level.equals("read"));
        }
    }

    private static final List<Need> NEEDS = List.of(
            new Need("contents", "Contents", true, "it can neither push nor resolve threads"),
            new Need("pull_requests", "Pull requests", true, "it can neither request reviews nor reply"),
            new Need("checks", "Checks", false, "nobody is told if a push of ours breaks a check"),
            new Need("statuses", "Commit statuses", false, "nobody is told if a push of ours breaks a status"),
            new Need("actions", "Actions", false, "a failed job's log cannot be read"));

    /** Gives the installations that are not suspended. */
    public List<Installation> examine(Consumer<Diagnosis> report) {
        List<Installation> installations;
        try {
            installations = githubs.installations();
        } catch (GitHubException e) {
            report.accept(Diagnosis.failure(NAME, e));
            return List.of();
        }
        if (installations.isEmpty()) {
            report.accept(Diagnosis.warning(
                    NAME,
                    "GitHub knows the App, but it is installed nowhere.",
                    "Install it from its settings on GitHub."));
        }
        installations.forEach(installation -> of(installation).forEach(report));
        return installations.stream().filter(each -> !each.suspended()).toList();
    }

    private static List<Diagnosis> of(Installation installation) {
        String owner = installation.owner();
        if (installation.suspended()) {
            return List.of(Diagnosis.failure(
                    NAME, "The App is suspended for %s.".formatted(owner), "Have them unsuspend it."));
        }
        List<Diagnosis> lacks = NEEDS.stream()
                .filter(need -> !need.isMetBy(installation))
                .map(need -> new Diagnosis(
                        NAME,
                        need.toWrite() ? Diagnosis.Level.FAILURE : Diagnosis.Level.WARNING,
                        "For %s the App may not %s %s, so %s."
                                .formatted(owner, need.toWrite() ? "write to" : "read", need.label(), need.otherwise()),
                        "Add that permission to the App, and have %s accept it.".formatted(owner)))
                .toList();
        return lacks.isEmpty()
                ? List.of(Diagnosis.ok(
                        NAME,
                        "%s is installed for %s, with every permission that it needs."
                                .formatted(installation.login(), owner)))
                : lacks;
    }
}
