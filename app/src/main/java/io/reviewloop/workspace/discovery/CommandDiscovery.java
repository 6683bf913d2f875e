package io.reviewloop.workspace.discovery;

import io.reviewloop.workspace.BaseBranchFiles;
import io.reviewloop.workspace.build.BuildCommands;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;

/** Finds verify and format commands in workflows and, for code that no workflow tests, in guides and manifests. */
public final class CommandDiscovery {
    private static final Pattern BUILD_FILE =
            Pattern.compile("(GNUm|[Mm])akefile|.*\\.(mk|sh)|\\.?[Jj]ustfile|Taskfile\\.ya?ml"
                    + "|action\\.ya?ml|pnpm-workspace\\.yaml|lerna\\.json|\\.pre-commit-config\\.yaml|\\.golangci\\.ya?ml"
                    + "|\\.lintstagedrc.*|lint-staged\\.config\\..*|(uv|poetry)\\.lock");
    private static final Pattern SCRIPT = Pattern.compile("(.*/)?(scripts?|bin|ci|tools|hack)/[\\w-]+");
    private static final Pattern NEVER_READ =
            Pattern.compile("(^|/)(node_modules|vendor|third_party|testdata|fixtures)/");

    private CommandDiscovery() {}

    /** Whether discovery needs the file's content, and not only its path. */
    public static boolean needsContentOf(String path) {
        String name = RepositoryPaths.name(path);
        return (RepositoryIndex.MANIFEST.matcher(name).matches()
                        || BUILD_FILE.matcher(name).matches()
                        || SCRIPT.matcher(path).matches()
                        || PythonProjectReader.REQUIREMENTS.matcher(path).matches()
                        || WorkflowReader.PATH.matcher(path).matches()
                        || ContributorGuideReader.isGuide(path))
                && !NEVER_READ.matcher(path).find();
    }

    /** A workflow's steps may do anything, so they are used only for a build that is {@code confined}. */
    public static BuildCommands discover(BaseBranchFiles files, boolean confined) {
        var repository = new RepositoryIndex(files);
        var analyzer = new CommandAnalyzer(repository);
        var scopes = new CheckedScopeResolver(repository);
        List<WorkflowReader.DeclaredJob> workflowJobs = WorkflowReader.jobsIn(repository);
        List<DiscoveredJob> jobs = new ArrayList<>(
                new WorkflowJobSelector(repository, analyzer, scopes).choose(confined ? workflowJobs : List.of()));
        jobs.addAll(new FallbackTestFinder(repository, analyzer, scopes).findAdditionalJobs(jobs));
        // The most recently created virtual environment comes first on the PATH, so jobs that share one must run
        // consecutively.
        jobs.sort(Comparator.comparing(job -> job.pythonFolder().orElse("")));
        return new BuildCommands(
                jobs.stream().flatMap(job -> job.commands(scopes).stream()).toList(),
                new FormatterFinder(repository, analyzer).find(workflowJobs));
    }
}
