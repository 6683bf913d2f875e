package io.reviewloop.ui.doctor;

import io.reviewloop.github.auth.AppInstallation;
import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.github.client.GitHubException;
import io.reviewloop.platform.DoctorResult;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Checks that GitHub accepts the App's key, and that each installation has the required permissions. */
public record GitHubAppCheck(GitHubClientRegistry githubs, boolean publishesCommitStatus) {
    private static final String NAME = "app";

    private record RequiredPermission(String permission, String label, boolean needsWrite, String consequence) {
        boolean isMetBy(AppInstallation installation) {
            String level = installation.permissions().getOrDefault(permission, "");
            return level.equals("write") || (!needsWrite && level.equals("read"));
        }

        DoctorResult missingFor(String owner, boolean stopsLoops) {
            String access = needsWrite ? "write to" : "read";
            String message = "For %s the App may not %s %s, so %s.".formatted(owner, access, label, consequence);
            String remedy = "Add that permission to the App, and have %s accept it.".formatted(owner);
            return stopsLoops
                    ? DoctorResult.failure(NAME, message, remedy)
                    : DoctorResult.warning(NAME, message, remedy);
        }
    }

    private static final List<RequiredPermission> REQUIRED_PERMISSIONS = List.of(
            new RequiredPermission("contents", "Contents", true, "it can neither push nor resolve threads"),
            new RequiredPermission("pull_requests", "Pull requests", true, "it can neither request reviews nor reply"),
            new RequiredPermission("checks", "Checks", false, "nobody is told if ReviewLoop's push breaks a check"),
            new RequiredPermission(
                    "statuses", "Commit statuses", false, "nobody is told if ReviewLoop's push breaks a status"),
            new RequiredPermission("actions", "Actions", false, "a failed job's log cannot be read"));

    private static final RequiredPermission WRITE_STATUSES =
            new RequiredPermission("statuses", "Commit statuses", true, "it cannot publish the status reviewloop");

    /** Reports the results, and returns the installations that are not suspended. */
    public List<AppInstallation> run(Consumer<DoctorResult> report) {
        List<AppInstallation> installations;
        try {
            installations = githubs.installations();
        } catch (GitHubException e) {
            report.accept(DoctorResult.failure(NAME, e));
            return List.of();
        }
        if (installations.isEmpty()) {
            report.accept(DoctorResult.warning(
                    NAME,
                    "GitHub knows the App, but it is installed nowhere.",
                    "Install it from its settings on GitHub."));
        }
        installations.forEach(installation -> checkInstallation(installation).forEach(report));
        return installations.stream().filter(each -> !each.suspended()).toList();
    }

    private List<DoctorResult> checkInstallation(AppInstallation installation) {
        String owner = installation.owner();
        if (installation.suspended()) {
            return List.of(DoctorResult.failure(
                    NAME, "The App is suspended for %s.".formatted(owner), "Have them unsuspend it."));
        }
        List<DoctorResult> missing = new ArrayList<>(REQUIRED_PERMISSIONS.stream()
                .filter(required -> !required.isMetBy(installation))
                .map(required -> required.missingFor(owner, required.needsWrite()))
                .toList());
        if (publishesCommitStatus && !WRITE_STATUSES.isMetBy(installation)) {
            missing.add(WRITE_STATUSES.missingFor(owner, false));
        }
        String complete = "%s is installed for %s, with every permission that it needs.";
        return missing.isEmpty()
                ? List.of(DoctorResult.ok(NAME, complete.formatted(installation.login(), owner)))
                : missing;
    }
}
