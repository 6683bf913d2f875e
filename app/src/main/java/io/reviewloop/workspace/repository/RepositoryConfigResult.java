package io.reviewloop.workspace.repository;

import io.reviewloop.platform.Problem;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.workspace.BaseBranchFiles;
import io.reviewloop.workspace.build.BuildCommands;
import io.reviewloop.workspace.build.ShellCommand;
import io.reviewloop.workspace.discovery.CommandDiscovery;
import io.reviewloop.workspace.git.GitMirror;
import io.reviewloop.workspace.git.TreeListing;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * ReviewLoop's configuration for a repository, as read from one commit.
 *
 * @param file the path of the repository's configuration file, if it has one
 * @param misnamedFiles files that seem to be meant as the configuration file, but are not read
 * @param unusedCommands commands in the configuration file that cover no file in the repository
 */
public record RepositoryConfigResult(
        RepositorySettings rules,
        @Nullable String file,
        List<String> misnamedFiles,
        List<ShellCommand> unusedCommands) {

    private static final Pattern MISNAMED_FILE =
            Pattern.compile("(?i)(\\.?github/|\\.config/)?\\.?review[-_ ]?loop(\\.ya?ml(\\.\\w+)?|\\.json|\\.toml)");

    /**
     * Workflow steps are used only for a build that is {@code confined}.
     *
     * @throws Problem if the repository's configuration file is invalid
     */
    public static RepositoryConfigResult read(GitMirror mirror, CommitId commit, boolean confined) {
        TreeListing listing = mirror.list(commit);
        String file = findConfigFile(mirror, commit).orElse(null);
        RepositorySettings configured = file == null
                ? RepositorySettings.DEFAULTS
                : RepositoryFileParser.parse(file, mirror.read(commit, file).orElseThrow());
        boolean discovers = configured.commands().statedVerify() == null;
        BaseBranchFiles files = mirror.filesIn(listing, path -> discovers && CommandDiscovery.needsContentOf(path));
        Set<String> paths = files.contents().keySet();
        List<String> misnamed = paths.stream()
                .filter(path -> MISNAMED_FILE.matcher(path).matches() && !RepositoryFileParser.PATHS.contains(path))
                .sorted()
                .toList();
        BuildCommands stated = configured.commands();
        List<ShellCommand> unused = Stream.concat(stated.format().stream(), stated.verify().stream())
                .filter(command -> paths.stream().noneMatch(command.coverage()::includes))
                .toList();
        return new RepositoryConfigResult(
                configured.with(stated.orElse(() -> discover(files, confined))), file, misnamed, unused);
    }

    private static Optional<String> findConfigFile(GitMirror mirror, CommitId commit) {
        List<String> present = new ArrayList<>();
        for (String path : RepositoryFileParser.PATHS) {
            mirror.sizeOf(commit, path).ifPresent(size -> {
                RepositoryFileParser.checkSize(path, size);
                present.add(path);
            });
        }
        if (present.size() > 1) {
            throw Problem.invalid("Both %s exist. Keep one.".formatted(String.join(" and ", present)));
        }
        return present.stream().findFirst();
    }

    private static BuildCommands discover(BaseBranchFiles files, boolean confined) {
        BuildCommands found = CommandDiscovery.discover(files, confined);
        boolean onlyInWorkflows = !confined
                && found.isEmpty()
                && !CommandDiscovery.discover(files, true).isEmpty();
        return new BuildCommands(found.verify(), found.format(), onlyInWorkflows);
    }

    /** {@code builtHere} is false where the pull request's checks judge every fix. */
    public List<String> warnings(boolean builtHere) {
        List<String> warnings = new ArrayList<>();
        misnamedFiles.forEach(
                path -> warnings.add("%s is not read. Rename it to .github/reviewloop.yml.".formatted(path)));
        unusedCommands.forEach(command -> warnings.add(
                "`%s` covers no file on this branch, so it would not run. Check its `working-directory` and `paths`."
                        .formatted(TextFormat.truncate(TextFormat.oneLine(command.label()), 120))));
        if (builtHere && rules.commands().isEmpty()) {
            warnings.add("The repository has no verify commands, so %s. Set `verify` in .github/reviewloop.yml."
                    .formatted(
                            rules.unverified() == RepositorySettings.Unverified.HOLD
                                    ? "fixes are unverified and each round waits for approval"
                                    : "fixes are pushed unverified"));
        }
        if (builtHere && rules.commands().onlyInWorkflows()) {
            warnings.add(
                    "The repository's tests are found only in its workflows, whose steps never run unconfined, so the pull request's checks judge fixes. Set `verify` in .github/reviewloop.yml.");
        }
        return warnings;
    }
}
