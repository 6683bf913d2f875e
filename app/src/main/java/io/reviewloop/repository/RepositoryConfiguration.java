package io.reviewloop.repository;

import io.reviewloop.config.RepositoryFile;
import io.reviewloop.discovery.Discovery;
import io.reviewloop.model.BaseFiles;
import io.reviewloop.model.Commands;
import io.reviewloop.model.CommitId;
import io.reviewloop.model.Problem;
import io.reviewloop.model.Prose;
import io.reviewloop.model.RepositoryRules;
import io.reviewloop.model.ShellCommand;
import io.reviewloop.workspace.Mirror;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one commit of a repository says about how ReviewLoop is to work on it.
 *
 * @param file the repository's file, if it has one
 * @param misnamedFiles those that look as if they were meant to be that file, and are not read
 * @param unusedCommands those in the file that cover nothing in the repository
 */
public record RepositoryConfiguration(
        RepositoryRules rules, @Nullable String file, List<String> misnamedFiles, List<ShellCommand> unusedCommands) {

    private static final Pattern NEAR_MISS =
            Pattern.compile("(?i)(\\.?github/|\\.config/)?\\.?review[-_ ]?loop(\\.ya?ml(\\.\\w+)?|\\.json|\\.toml)");

    /**
     * Workflow steps are taken only for a build that is {@code confined}.
     *
     * @throws Problem if the repository's file has a fault
     */
    public static RepositoryConfiguration read(Mirror mirror, CommitId commit, boolean confined) {
        String file = fileIn(mirror, commit).orElse(null);
        RepositoryRules stated = file == null
                ? RepositoryRules.DEFAULTS
                : RepositoryFile.parse(file, mirror.read(commit, file).orElseThrow());
        boolean discovers = stated.commands().statedVerify() == null;
        BaseFiles files = mirror.filesIn(commit, path -> discovers && Discovery.reads(path));
        return new RepositoryConfiguration(
                stated.with(stated.commands().orElse(() -> discover(files, confined))),
                file,
                files.contents().keySet().stream()
                        .filter(path -> NEAR_MISS.matcher(path).matches() && !RepositoryFile.PATHS.contains(path))
                        .sorted()
                        .toList(),
                Stream.concat(stated.commands().format().stream(), stated.commands().verify().stream())
                        .filter(command -> files.contents().keySet().stream().noneMatch(command.coverage()::includes))
                        .toList());
    }

    private static Optional<String> fileIn(Mirror mirror, CommitId commit) {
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
        return present.stream().findFirst();
    }

    private static Commands discover(BaseFiles files, boolean confined) {
        Commands found = Discovery.of(files, confined);
        boolean onlyInWorkflows =
                !confined && found.isEmpty() && !Discovery.of(files, true).isEmpty();
        return new Commands(found.verify(), found.format(), onlyInWorkflows);
    }

    /** {@code builtHere} is false where the pull request's checks judge every fix. */
    public List<String> warnings(boolean builtHere) {
        List<String> warnings = new ArrayList<>();
        misnamedFiles.forEach(
                path -> warnings.add("%s is not read. Rename it to .github/reviewloop.yml.".formatted(path)));
        unusedCommands.forEach(command -> warnings.add(
                "`%s` covers no file on this branch, so it would not run. Check its `working-directory` and `paths`."
                        .formatted(Prose.clip(Prose.oneLine(command.label()), 120))));
        if (builtHere && rules.commands().isEmpty()) {
            warnings.add("The repository has no verify commands, so %s. Set `verify` in .github/reviewloop.yml."
                    .formatted(
                            rules.unverified() == RepositoryRules.Unverified.HOLD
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
